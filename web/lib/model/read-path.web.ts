export async function readPath(_path: string | URL): Promise<Uint8Array> {
  throw new Error('paths are supported only in Node; in a browser, pass the result of fetch');
}
