/** The type of every error that the package throws. `code` is stable; `docs/errors.md` lists the codes. */
export class TabboostError extends Error {
  override readonly name = 'TabboostError';
  readonly code: string;

  constructor(code: string, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

export function createAbortError(signal?: AbortSignal): TabboostError {
  return new TabboostError('ABORTED', 'The call was aborted by its signal.', { cause: signal?.reason });
}
