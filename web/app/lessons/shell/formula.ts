// A recursive-descent parser from a subset of TeX (_ ^ { } \frac \sqrt \text) to MathML. Symbols are written
// as Unicode characters.
import { html, mathml, type TemplateResult } from 'lit';

const TOKEN_PATTERN = /\\text\{[^}]*\}|\\[a-z]+|\d+(?:\.\d+)?|\S/gu;

function parseAtom(tokens: string[]): TemplateResult {
  const token = tokens.shift() ?? '';
  if (token === '{') return parseRow(tokens);
  if (token === '\\frac') return mathml`<mfrac>${parseAtom(tokens)}${parseAtom(tokens)}</mfrac>`;
  if (token === '\\sqrt') return mathml`<msqrt>${parseAtom(tokens)}</msqrt>`;
  if (token.startsWith('\\text'))
    return mathml`<mtext>${token.slice(6, -1).replaceAll(' ', '\u00a0')}</mtext>`;
  if (/^\d/.test(token)) return mathml`<mn>${token}</mn>`;
  return /\p{L}/u.test(token) ? mathml`<mi>${token}</mi>` : mathml`<mo stretchy="false">${token}</mo>`;
}

function parseScriptedAtom(tokens: string[]): TemplateResult {
  const isSum = tokens[0] === '∑';
  const base = parseAtom(tokens);
  const parseScript = (operator: string): TemplateResult | undefined =>
    tokens[0] === operator && tokens.shift() ? parseAtom(tokens) : undefined;
  const [subscript, superscript] = [parseScript('_'), parseScript('^')];
  if (subscript && superscript) return mathml`<msubsup>${base}${subscript}${superscript}</msubsup>`;
  if (subscript)
    return isSum ? mathml`<munder>${base}${subscript}</munder>` : mathml`<msub>${base}${subscript}</msub>`;
  return superscript ? mathml`<msup>${base}${superscript}</msup>` : base;
}

/** Consumes `tokens` up to the closing brace or the end of input. */
function parseRow(tokens: string[]): TemplateResult {
  const items: TemplateResult[] = [];
  while (tokens.length > 0 && tokens[0] !== '}') items.push(parseScriptedAtom(tokens));
  tokens.shift();
  return mathml`<mrow>${items}</mrow>`;
}

export function renderFormula(source: TemplateStringsArray): TemplateResult {
  return html`<math display="block">${parseRow([...(source.raw[0].match(TOKEN_PATTERN) ?? [])])}</math>`;
}
