import type { JSX } from 'preact';
import { useCallback, useState } from 'preact/hooks';
import { useNews } from './api.js';
import { ProjectScreen } from './project.js';
import { Projects } from './projects.js';
import { useRoute } from './route.js';

export function App(): JSX.Element {
  const [id, screen = 'build', detail] = useRoute();
  const [isGone, setGone] = useState(false);
  useNews(
    'gone',
    useCallback(() => setGone(true), []),
  );
  useNews(
    'back',
    useCallback(() => setGone(false), []),
  );
  return (
    <>
      {isGone && (
        <p class="gone" role="alert">
          The workbench has stopped. Your work is saved. Run <code>mayfetch workbench</code> again, and open the address
          that it prints.
        </p>
      )}
      {id ? <ProjectScreen key={id} id={id} screen={screen} detail={detail} /> : <Projects />}
    </>
  );
}
