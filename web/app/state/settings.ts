import { type OptionSpec, optionTable } from 'tabboost';
import type { Settings } from '../runs/run.ts';
import { session, updateSession } from './session.ts';

/** The options displayed in the control panel instead of the Settings tab. */
export const CONTROL_PANEL_OPTIONS = ['preset', 'effort'];

/** The options that can be entered as text. Column roles are in `session.roles`. */
export const EDITABLE_OPTIONS: readonly OptionSpec[] = optionTable.filter(
  ({ group, type }) => group !== 'Data' && type !== 'host',
);

// Options that contain column names or labels are user data, and are never written to the URL.
function isShareable(name: string, value: unknown): boolean {
  const spec = EDITABLE_OPTIONS.find((option) => option.name === name);
  if (!spec) return false;
  return (
    (spec.type !== 'map' && spec.type !== 'columnSets') || (spec.choices?.includes(String(value)) ?? false)
  );
}

/** Unparsable input stays a string, which the engine rejects with the option's name. */
function parseValue(text: string): unknown {
  if (/^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(text)) return Number(text);
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

function parseSetting(name: string, text: string): unknown {
  const type = EDITABLE_OPTIONS.find((option) => option.name === name)?.type;
  return type === 'names' || type === 'numbers'
    ? text
        .split(/[\s,]+/)
        .filter(Boolean)
        .map(parseValue)
    : parseValue(text);
}

export function formatSetting(value: unknown): string {
  if (Array.isArray(value) && !value.some(Array.isArray)) return value.join(',');
  return typeof value === 'string' ? value : (JSON.stringify(value) ?? '');
}

export function getShareableSettings(settings: Settings): Settings {
  return Object.fromEntries(Object.entries(settings).filter(([name, value]) => isShareable(name, value)));
}

export function setSettings(settings: Settings): void {
  const entries = Object.entries(getShareableSettings(settings)).map(([name, value]) => [
    name,
    formatSetting(value),
  ]);
  const url = new URL(location.href);
  url.hash = new URLSearchParams(entries).toString();
  history.replaceState(null, '', url);
  updateSession({ settings });
}

/** Empty `text` resets the option to its automatic default. */
export function setSetting(name: string, text: string): void {
  const { [name]: _, ...otherSettings } = session.settings;
  setSettings(
    text.trim() === '' ? otherSettings : { ...otherSettings, [name]: parseSetting(name, text.trim()) },
  );
}

export function readSettingsFromUrl(): void {
  const entries = [...new URLSearchParams(location.hash.slice(1))].map(([name, text]) => [
    name,
    parseSetting(name, text),
  ]);
  updateSession({ settings: getShareableSettings(Object.fromEntries(entries)) });
}
