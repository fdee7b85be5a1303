// Lesson state is stored in the URL fragment, as in `#bagging?trees=20`, which is never sent to a server.
import type { ControlSpecs, ControlValues } from '../../../ui/controls/control-spec.ts';

// Browsers rate-limit `history.replaceState` to less than the event rate of a slider.
const THROTTLE_MS = 350;

let pendingTimer: ReturnType<typeof setTimeout> | undefined;
let pendingHash = '';

function cancelPendingWrite(): void {
  clearTimeout(pendingTimer);
  pendingTimer = undefined;
}

addEventListener('hashchange', cancelPendingWrite);

export function readUrlState(): { slug: string; query: URLSearchParams } {
  const [slug, query] = location.hash.slice(1).split('?');
  return { slug, query: new URLSearchParams(query) };
}

export function getNonDefaultValues(controls: ControlSpecs, values: ControlValues): Record<string, string> {
  const changed = Object.entries(values).filter(([name, value]) => value !== controls[name].value);
  return Object.fromEntries(changed.map(([name, value]) => [name, String(value)]));
}

function flushPendingWrite(): void {
  if (pendingTimer !== undefined) history.replaceState(history.state, '', pendingHash);
  cancelPendingWrite();
}

export function writeUrlState(state: Record<string, string>): void {
  const query = String(new URLSearchParams(state));
  pendingHash = `#${readUrlState().slug}${query && `?${query}`}`;
  pendingTimer ??= setTimeout(flushPendingWrite, THROTTLE_MS);
}

export function getCurrentUrl(): string {
  flushPendingWrite();
  return location.href;
}
