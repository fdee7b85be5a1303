import { html, type TemplateResult } from 'lit';
import { createFileInputListener, type FileHandler } from '../../../ui/utils/files.ts';

/** Of nested drop targets, only the innermost handles the event. */
export function createDropListener(handler: FileHandler): (event: DragEvent) => void {
  return (event) => {
    const file = event.dataTransfer?.files[0];
    if (!file || event.defaultPrevented) return;
    event.preventDefault();
    handler(file);
  };
}

export function renderFileButton(text: string, handler: FileHandler, className = ''): TemplateResult {
  return html`<label class="button ${className}"><input class="visually-hidden" type="file" @change=${createFileInputListener(handler)} />${text}</label>`;
}

export function renderDropZone(hint: string, buttonText: string, handler: FileHandler): TemplateResult {
  return html`<div class="drop-zone compact" @drop=${createDropListener(handler)}>
    <p class="hint">${hint}</p>
    ${renderFileButton(buttonText, handler)}
  </div>`;
}

export function openTrainingFilePicker(): void {
  document.querySelector<HTMLInputElement>('#training-file')?.click();
}

export function removeExtension(fileName: string): string {
  return fileName.replace(/(\.\w{1,7}){1,2}$/, '');
}
