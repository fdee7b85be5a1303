// Reads IDX, the format of MNIST: an element type, the dimensions, then big-endian values.

import { checkTableShape } from '../base/limits.ts';
import { formatCount } from '../base/messages.ts';
import { TabboostError } from '../errors.ts';
import type { NumericArray } from '../table/encoded-data.ts';
import type { RawTable } from '../table/raw-table.ts';

const ELEMENT_TYPES = new Map<
  number,
  [size: number, read: 'getUint8' | 'getInt8' | 'getInt16' | 'getInt32' | 'getFloat32' | 'getFloat64']
>([
  [0x08, [1, 'getUint8']],
  [0x09, [1, 'getInt8']],
  [0x0b, [2, 'getInt16']],
  [0x0c, [4, 'getInt32']],
  [0x0d, [4, 'getFloat32']],
  [0x0e, [8, 'getFloat64']],
]);

export function isIdx(head: Uint8Array): boolean {
  return head[0] === 0 && head[1] === 0 && ELEMENT_TYPES.has(head[2]) && head[3] >= 1 && head[3] <= 4;
}

function parseIdx(
  bytes: Uint8Array,
  fileRole: string,
): { rowCount: number; columnCount: number; values: NumericArray } {
  const type = ELEMENT_TYPES.get(bytes[2]);
  const dataOffset = 4 + 4 * bytes[3];
  if (!type || !isIdx(bytes) || bytes.length < dataOffset) {
    throw new TabboostError('UNREADABLE_FILE', `The ${fileRole} file is not in the IDX format.`);
  }
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const [rowCount, ...otherDimensions] = Array.from({ length: bytes[3] }, (_, dimension) =>
    view.getUint32(4 + 4 * dimension),
  );
  const columnCount = otherDimensions.reduce((product, length) => product * length, 1);
  checkTableShape(rowCount, columnCount);
  const [elementBytes, getterName] = type;
  const length = rowCount * columnCount;
  if (bytes.length !== dataOffset + length * elementBytes || !columnCount) {
    const message = `The IDX ${fileRole} file has ${formatCount(bytes.length, 'byte')}, but its header specifies ${dataOffset + length * elementBytes}.`;
    throw new TabboostError('UNREADABLE_FILE', message);
  }
  const values =
    getterName === 'getUint8'
      ? bytes.subarray(dataOffset)
      : new Float64Array(length).map((_, index) => view[getterName](dataOffset + index * elementBytes));
  return { rowCount, columnCount, values };
}

export function readIdx(images: Uint8Array, labels?: Uint8Array): RawTable {
  const cells = parseIdx(images, 'images');
  const table: RawTable = {
    rowCount: cells.rowCount,
    matrix: { cells: { layout: 'matrix', ...cells } },
    columns: [],
    notes: [],
  };
  if (!labels) return table;
  const { values } = parseIdx(labels, 'labels');
  if (values.length !== cells.rowCount) {
    throw new TabboostError(
      'INVALID_DATA',
      `The IDX pair has ${formatCount(cells.rowCount, 'image')} but ${formatCount(values.length, 'label')}.`,
    );
  }
  return { ...table, columns: [{ name: 'label', values, dictionary: [] }], roles: { target: ['label'] } };
}
