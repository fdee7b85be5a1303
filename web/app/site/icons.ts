import { html, type TemplateResult } from 'lit';

const ICON_PATHS = {
  close: 'M6 6l12 12M18 6L6 18',
  download: 'M12 4v11m-4.5-4.5L12 15l4.5-4.5M5 20h14',
  file: 'M14 3H6v18h12V7zm0 0v4h4M9 12h6m-6 4h6',
  lock: 'M5 11h14v10H5zm3 0V7a4 4 0 0 1 8 0v4',
  theme: 'M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18v18m0-13 4-4m-4 9 7-7m-7 12 8.5-8.5',
  warning: 'M12 4 2.5 20h19zm0 6v4m0 3h0',
};

export function renderIcon(name: keyof typeof ICON_PATHS): TemplateResult {
  return html`<svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d=${ICON_PATHS[name]} /></svg>`;
}
