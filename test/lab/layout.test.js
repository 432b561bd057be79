import { expect, test } from 'vitest';
import { describeWithChromium } from '../support/browser.js';
import { DESKTOP, eventually, FILE, LAB, labOpener, paths } from './page.js';

const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };

/** Whether the element itself is what one sees at its top, middle and bottom. */
const isInSight = (locator) =>
  locator.evaluate((element) => {
    const { left, top, width, height } = element.getBoundingClientRect();
    return [2, height / 2, height - 2].every((down) =>
      element.contains(document.elementFromPoint(left + Math.min(width / 2, 40), top + down)),
    );
  });

describeWithChromium('the lab’s layout', () => {
  const open = labOpener();

  test.each([
    ['a tap', PHONE, (page, x, y) => page.touchscreen.tap(x, y)],
    ['a click', DESKTOP, (page, x, y) => page.mouse.click(x, y)],
  ])('%s near the bottom of the screen explains that cell, and leaves both in sight', async (_, options, hit) => {
    const { page, fill } = await open(LAB.href, options);
    await fill(FILE, paths(30));
    const cell = page.locator('tbody tr').nth(15).getByRole('button').nth(1);
    const [x, y] = await cell.evaluate((element) => {
      const { left, top, width, height } = element.getBoundingClientRect();
      scrollBy(0, top + height / 2 - (innerHeight - 60));
      return [left + width / 2, innerHeight - 60];
    });
    await hit(page, x, y);
    await eventually(() => page.locator('.why h3').textContent()).toBe('Python 3.10 allows /page/15');
    expect([await isInSight(cell), await isInSight(page.locator('.why h3'))]).toEqual([true, true]);
  });

  test('no cell reached by keyboard is under the explanation', async () => {
    const { page, fill } = await open(LAB.href, PHONE);
    await fill(FILE, paths(10));
    await page.locator('td button').first().click();
    for (const key of [...Array(12).fill('Tab'), ...Array(5).fill('ArrowDown')]) {
      await page.keyboard.press(key);
      expect(await isInSight(page.locator('td :focus'))).toBe(true);
    }
  });

  test('"Who may fetch" keeps its agents in sight, and tells of URLs that it leaves out', async () => {
    const { page, fill, press, results } = await open(LAB.href, PHONE);
    await fill(FILE, `not a url\n${paths(25)}`);
    await press('Who may fetch');
    await eventually(results).toMatch(/^Left out: not a url\. Give a path.*first 20 of 25 URLs/);
    await page.locator('td button').last().click();
    expect(await isInSight(page.getByRole('rowheader', { name: 'GPTBot' }))).toBe(true);
  });

  test('a notice covers nothing, and goes when its input does', async () => {
    const { page, button, input, press } = await open(LAB.href, PHONE);
    for (const action of ['Copy link', 'Find disagreements']) {
      await press(action);
      await page.locator('.notice').waitFor();
      await page.evaluate(() => scrollTo(0, 0));
      expect(await isInSight(button('Copy link'))).toBe(true);
      await input('URLs').fill('/other');
      expect(await page.locator('.notice').count()).toBe(0);
    }
  });

  test('after a search the editor shows the line explained, and lint findings are counted', async () => {
    const { page, input, fill, press } = await open();
    const lines = Array.from({ length: 300 }, (_, index) => `Disallow: /page-${index}/`);
    const unknown = Array.from({ length: 13 }, (_, index) => `Field-${index}: 1`);
    await fill(['User-agent: *', ...lines, 'Disallow: /*.pdf$', ...unknown].join('\n'), '');
    expect(await page.getByText('13 lint findings: 13 notes.').count()).toBe(1);
    await input('robots.txt').press('ControlOrMeta+Home');
    await press('Find disagreements');
    await eventually(() => page.locator('.missed').allTextContents()).toEqual(['Disallow: /*.pdf$']);
    await eventually(() => isInSight(page.locator('.missed'))).toBe(true);
  });
});
