const STORAGE_KEY = 'tabboost-theme';
const root = document.documentElement;

// Storage access throws if the browser blocks site data. The theme is then not persisted.
function withStorage(callback: (storage: Storage) => void): void {
  try {
    callback(localStorage);
  } catch (error) {
    if (!(error instanceof DOMException)) throw error;
  }
}

export function restoreTheme(): void {
  withStorage((storage) => {
    const theme = storage.getItem(STORAGE_KEY);
    if (theme) root.dataset.theme = theme;
  });
}

export function toggleTheme(): void {
  const isDark = root.dataset.theme
    ? root.dataset.theme === 'dark'
    : matchMedia('(prefers-color-scheme: dark)').matches;
  const theme = isDark ? 'light' : 'dark';
  root.dataset.theme = theme;
  withStorage((storage) => storage.setItem(STORAGE_KEY, theme));
}

export function resetTheme(): void {
  delete root.dataset.theme;
  withStorage((storage) => storage.removeItem(STORAGE_KEY));
}
