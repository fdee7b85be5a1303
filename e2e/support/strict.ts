import { test as base, expect } from '@playwright/test';

/** Extends `page` so that any uncaught page error fails the test. */
export const test = base.extend({
  async page({ page }, use) {
    const errors: Error[] = [];
    page.on('pageerror', (error) => errors.push(error));
    await use(page);
    expect(errors).toEqual([]);
  },
});
