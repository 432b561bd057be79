import { render } from 'preact';
import { App } from './app.js';
import { Desk } from './desk.js';
import './style.css';

const desk = new Desk();
desk.onChange = () => render(<App desk={desk} />, document.getElementById('app') as HTMLElement);
addEventListener('popstate', () => desk.arrive());
await desk.arrive();
