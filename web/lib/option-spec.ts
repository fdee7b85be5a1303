/** An entry of the engine's option table, as exported by `optionTable`. */
export interface OptionSpec {
  name: string;
  group: string;
  /** A `host` option is a function or an object, so a form or a CLI flag cannot set it directly. */
  type:
    | 'integer'
    | 'number'
    | 'boolean'
    | 'choice'
    | 'name'
    | 'names'
    | 'column'
    | 'columns'
    | 'numbers'
    | 'map'
    | 'columnSets'
    | 'host';
  help: string;
  /** A description of the accepted values. */
  allowed?: string;
  /** Other libraries' names for it. */
  aliases: string[];
  choices?: string[];
  min?: number;
  max?: number;
  /** `min` is an exclusive bound. */
  aboveMin?: boolean;
  /** `max` is an exclusive bound. */
  belowMax?: boolean;
  /** `false` is accepted, and means disabled or unlimited. */
  orFalse?: boolean;
}
