import { sourceTests } from '../run/sources.js';
import { describeWithChromium } from '../support/browser.js';

describeWithChromium('sources in a browser', () => sourceTests('fulljs'));
