// Declarative control specifications, used both to render controls and to parse attributes and URL
// parameters.
import { clamp } from '../utils/clamp.ts';
import { formatNumber } from '../utils/format.ts';

export interface SliderSpec {
  kind: 'slider';
  label: string;
  value: number;
  /** Ascending. If all are integers, parsed values are rounded to integers. */
  allowedValues: readonly number[];
  format: (value: number) => string;
}

export interface ChoiceSpec<Name extends string = string> {
  kind: 'choice';
  label: string;
  value: Name;
  titles: Record<Name, string>;
}

/** A button that increments a random seed. */
export interface SeedButtonSpec {
  kind: 'seed';
  label: string;
  value: number;
}

export type ControlSpec = SliderSpec | ChoiceSpec | SeedButtonSpec;
export type ControlSpecs = Record<string, ControlSpec>;
export type ControlValues<Specs extends ControlSpecs = ControlSpecs> = {
  [Name in keyof Specs]: Specs[Name]['value'];
};

export const MAX_SEED = 999_999;

export function createSlider(
  label: string,
  value: number,
  allowedValues: readonly number[],
  format = formatNumber,
): SliderSpec {
  return { kind: 'slider', label, value, allowedValues, format };
}

/** The first key of `titles` is the default. */
export function createChoice<Name extends string>(
  label: string,
  titles: Record<Name, string>,
): ChoiceSpec<Name> {
  return { kind: 'choice', label, value: Object.keys(titles)[0] as Name, titles };
}

export function createSeedButton(label = 'New data'): SeedButtonSpec {
  return { kind: 'seed', label, value: 1 };
}

export function parseControlValue(control: ControlSpec, input: unknown): string | number {
  const text = String(input ?? '').trim();
  if (control.kind === 'choice') {
    return Object.keys(control.titles).find((name) => name === text.toLowerCase()) ?? control.value;
  }
  const number = text === '' ? Number.NaN : Number(text);
  if (Number.isNaN(number)) return control.value;
  const allowedValues = control.kind === 'seed' ? [0, MAX_SEED] : control.allowedValues;
  return clamp(
    allowedValues.every(Number.isInteger) ? Math.round(number) : number,
    allowedValues[0],
    allowedValues[allowedValues.length - 1],
  );
}

/** As with built-in HTML attributes, numbers are clamped and invalid input yields the default. */
export function parseControlValues<Specs extends ControlSpecs>(
  controls: Specs,
  getInput: (name: string) => unknown,
): ControlValues<Specs> {
  const entries = Object.entries(controls).map(([name, control]) => [
    name,
    parseControlValue(control, getInput(name)),
  ]);
  return Object.fromEntries(entries);
}
