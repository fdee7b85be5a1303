// RPC between a thread and its worker, with coded errors and transferable buffers.
import { type BirpcReturn, createBirpc } from 'birpc';
import { TabboostError } from '../errors.ts';
import type { Channel } from './host.ts';

export const CRASHED = 'ENGINE_CRASHED';

/** A typed array in a call's argument or in a result's field is this many levels below its message. */
const MAX_TRANSFER_DEPTH = 4;

/** Structured cloning drops an error's code, so errors are sent as plain objects. One without a code is a crash. */
function serializeError(error: unknown): Pick<TabboostError, 'code' | 'message'> {
  if (error instanceof TabboostError) return { code: error.code, message: error.message };
  return { code: CRASHED, message: `The engine stopped unexpectedly: ${error}` };
}

const transferableViews = new WeakSet<object>();

/** Marks an argument or a result to be transferred instead of copied, which detaches its buffer. */
export function markTransferable<View extends ArrayBufferView>(view: View): View {
  transferableViews.add(view);
  return view;
}

function collectTransferables(value: unknown, depth: number): ArrayBuffer[] {
  if (ArrayBuffer.isView(value)) return transferableViews.has(value) ? [value.buffer as ArrayBuffer] : [];
  if (depth === 0 || typeof value !== 'object' || value === null) return [];
  return Object.values(value).flatMap((member) => collectTransferables(member, depth - 1));
}

/** @internal The published types must not depend on birpc's. */
export function createRpc<Remote extends object, Local extends object>(
  channel: Channel,
  localFunctions: Local,
): BirpcReturn<Remote, Local> {
  return createBirpc<Remote, Local>(localFunctions, {
    post: (message) => channel.post(message, collectTransferables(message, MAX_TRANSFER_DEPTH)),
    on: (receive) => channel.listen(receive),
    serialize: (message) => (message.e ? { ...message, e: serializeError(message.e) } : message),
    deserialize: (message) =>
      message.e ? { ...message, e: new TabboostError(message.e.code, message.e.message) } : message,
    timeout: -1,
  });
}
