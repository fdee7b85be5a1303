/**
 * Resolves `path` against the site root, under any base path. Built scripts are one directory below the root.
 */
export function getSiteUrl(path: string): string {
  const scriptUrl = import.meta.url;
  return new URL(`../${path}`, scriptUrl).href;
}
