import { expect, type Page } from '@playwright/test';
import axe from 'axe-core';

export const SIZES = [
  { width: 1280, height: 800 },
  { width: 360, height: 720 },
];

/** In both themes and both widths. With `SCREENSHOTS` set to a folder, a named state is also saved there. */
export async function expectAccessible(page: Page, state?: string) {
  await page.evaluate(axe.source);
  for (const size of SIZES.toReversed()) {
    for (const colorScheme of ['dark', 'light'] as const) {
      await page.setViewportSize(size);
      await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' });
      const folder = process.env['SCREENSHOTS'];
      if (folder && state) await page.screenshot({ path: `${folder}/${state}-${size.width}-${colorScheme}.png` });
      const { violations } = await page.evaluate<axe.AxeResults>(
        'axe.run({ preload: false, resultTypes: ["violations"] })',
      );
      const found = violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
      expect.soft(found, `${colorScheme}, ${size.width} px`).toEqual([]);
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(size.width);
    }
  }
}
