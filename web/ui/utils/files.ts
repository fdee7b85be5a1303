export type FileHandler = (file: File) => unknown;

export function createFileInputListener(handler: FileHandler): (event: Event) => void {
  return (event) => {
    const input = event.target as HTMLInputElement;
    const file = input.files?.[0];
    // Reset the input, so that selecting the same file again fires a change event.
    input.value = '';
    if (file) handler(file);
  };
}

export function downloadFile(content: Blob | Uint8Array, fileName: string): void {
  const link = document.createElement('a');
  link.href = URL.createObjectURL(new Blob([content as BlobPart], { type: 'application/octet-stream' }));
  link.download = fileName;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
