import { chromium } from 'playwright-core';
import { describeUnless } from './needs.js';
import { onPath } from './programs.js';

/** The browser as most users have it. Its headless shell does the same with half the work. */
export const WHOLE_CHROMIUM = onPath('chromium', 'chromium-browser', 'google-chrome');
export const CHROMIUM = process.env.MAYFETCH_CHROMIUM ?? onPath('chromium-headless-shell') ?? WHOLE_CHROMIUM;

export const describeWithChromium = (name, suite) =>
  describeUnless(!CHROMIUM && 'Chromium, on PATH or in MAYFETCH_CHROMIUM', name, suite);

export const launchChromium = () =>
  chromium.launch({ executablePath: CHROMIUM, args: ['--disable-gpu', '--disable-quic'] });
