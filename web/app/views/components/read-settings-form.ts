import { html, type TemplateResult } from 'lit';
import type { ReadSettings } from 'tabboost';
import { openFile } from '../../data/open.ts';
import {
  type FieldSpec,
  renderSelectField,
  renderTextField,
  type SelectOption,
  toSelectOptions,
} from './fields.ts';

export const DATE_ORDER_OPTIONS: SelectOption[] = [
  ['dmy', 'Day first'],
  ['mdy', 'Month first'],
  ['ymd', 'Year first'],
];

const DELIMITER_OPTIONS: SelectOption[] = [
  [',', 'Comma'],
  [';', 'Semicolon'],
  ['\t', 'Tab'],
  ['|', 'Bar'],
  [' ', 'Space'],
];
const HEADER_OPTIONS: SelectOption[] = [
  ['true', 'Column names'],
  ['false', 'Data'],
];
const DECIMAL_OPTIONS: SelectOption[] = [
  ['.', 'Point: 1,234.5'],
  [',', 'Comma: 1.234,5'],
];

/** Renders overrides for the reader's auto-detected settings. A change re-reads `file`. */
export function renderReadSettingsForm(
  id: string,
  file: File,
  settings: ReadSettings,
  sheets: readonly string[] = [],
): TemplateResult {
  const createField = (
    name: keyof ReadSettings,
    label: string,
    parse: (text: string) => unknown = String,
  ): FieldSpec => ({
    id: `${id}-${name}`,
    label,
    value: String(settings[name] ?? ''),
    onChange: (text) => void openFile(file, { ...settings, [name]: text === '' ? undefined : parse(text) }),
  });
  const renderSelect = (spec: FieldSpec, choices: SelectOption[]): TemplateResult =>
    renderSelectField(spec, [['', 'Automatic'], ...choices]);
  const renderCountInput = (spec: FieldSpec): TemplateResult =>
    renderTextField({ ...spec, placeholder: 'Automatic', range: [0, 1e6] });
  const parseList = (text: string): string[] => text.split(',').map((item) => item.trim());

  return html`<div class="fields" style="width: 100%">
    ${sheets.length > 1 ? renderSelect(createField('sheet', 'Sheet'), toSelectOptions(sheets)) : ''}
    ${renderSelect(createField('delimiter', 'Separator'), DELIMITER_OPTIONS)}
    ${renderSelect(createField('header', 'First row', JSON.parse), HEADER_OPTIONS)}
    ${renderSelect(createField('decimal', 'Decimal mark'), DECIMAL_OPTIONS)} ${renderSelect(createField('dateOrder', 'Dates'), DATE_ORDER_OPTIONS)}
    ${renderTextField({ ...createField('encoding', 'Encoding'), placeholder: 'Automatic' })}
    ${renderCountInput(createField('skipRows', 'Lines above the table', Number))}
    ${renderCountInput(createField('footerRows', 'Rows below the table', Number))}
    ${renderTextField({ ...createField('missing', 'Also means missing', parseList), placeholder: 'such as -999' })}
  </div>`;
}
