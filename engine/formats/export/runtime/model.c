/* A model trained by tabboost, in C99. Link with -lm.
 *
 * int model_predict(const char *const row[MODEL_COLUMNS], double out[MODEL_OUTPUTS]);
 *   `row` holds the text of a cell for each name in model_columns: a number, a category or an ISO 8601 date.
 *   NULL, "" and unseen categories are missing values. `out` receives the predicted numbers, or the class
 *   probabilities in the order of model_classes. Returns 0, or 1 + the index of a cell that cannot be parsed.
 *   Numbers are parsed by strtod, which depends on the current locale.
 *
 * void model_predict_cells(const double cells[MODEL_COLUMNS], double out[MODEL_OUTPUTS]);
 *   The same for encoded cells: NAN for a missing value, model_category(column, text) for a category, and
 *   milliseconds since the Unix epoch for a date.
 *
 * const char *model_label(const double out[MODEL_OUTPUTS]);
 *   The predicted class. Defined only for a binary or multiclass model. */

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The tables store these enumerations as integers, so their order is fixed. */
enum { MODEL_KIND_NUMBER, MODEL_KIND_CATEGORY, MODEL_KIND_DATE };
enum {
  MODEL_TRANSFORM_COLUMN,
  MODEL_TRANSFORM_YEAR,
  MODEL_TRANSFORM_MONTH,
  MODEL_TRANSFORM_WEEKDAY,
  MODEL_TRANSFORM_HOUR,
  MODEL_TRANSFORM_LOOKUP,
  MODEL_TRANSFORM_NONZERO
};
enum {
  MODEL_LINK_IDENTITY,
  MODEL_LINK_SIGMOID,
  MODEL_LINK_SOFTMAX,
  MODEL_LINK_EXP,
  MODEL_LINK_SORTED,
  MODEL_LINK_PROBABILITY
};

typedef struct {
  int kind, ignores_case, other_code;
  int first_category, category_count; /* in model_category_codes, sorted by text */
  int first_missing, missing_count;   /* in model_doubles */
} model_column_spec;

typedef struct {
  const char* text;
  int code;
} model_category_code;

typedef struct {
  int type, column_count;
  int first_key;                /* in model_integers: [entry][column], sorted */
  int first_value, entry_count; /* in model_doubles */
  double fallback;
  int columns[8];
} model_transform;

typedef struct {
  int first_output, output_count;
  int first_node, node_count; /* in model_nodes */
  int first_leaf_value;       /* in model_doubles: [leaf][output] */
} model_tree;

typedef struct {
  double threshold;
  int feature_index, missing_left;
  int left, right;            /* a node index within the tree or, if negative, ~leaf_index */
  int first_code, code_count; /* in model_integers; code_count is -1 for a numerical split */
} model_node;

/* The constants and tables of this model. model_doubles starts with the base scores. Each table ends with a
 * padding element, because C has no empty arrays. */
/* __MODEL_DATA__ */

static int model_is_space(char character) {
  return character == ' ' || (character >= '\t' && character <= '\r');
}

/* Like strcmp, for the first `length` bytes of `text`. If `ignores_case` is set, `key` must be lowercase. */
static int model_compare_text(const char* text, size_t length, const char* key, int ignores_case) {
  for (size_t i = 0;; i++) {
    int character = i < length ? (unsigned char)text[i] : 0;
    if (ignores_case && character >= 'A' && character <= 'Z') character += 'a' - 'A';
    if (character != (unsigned char)key[i] || character == 0) return character - (unsigned char)key[i];
  }
}

/* Advances `*text` past leading whitespace, and returns its length without trailing whitespace. */
static size_t model_trim_text(const char** text) {
  while (model_is_space(**text)) ++*text;
  size_t length = strlen(*text);
  while (length > 0 && model_is_space((*text)[length - 1])) length--;
  return length;
}

double model_category(int column, const char* text) {
  const model_column_spec* spec = &model_column_specs[column];
  size_t length = strlen(text);
  /* Binary search for the exact text, and then for the trimmed text. */
  for (int attempt = 0; attempt < 2; attempt++, length = model_trim_text(&text)) {
    for (int low = spec->first_category, high = low + spec->category_count; low < high;) {
      int middle = (low + high) / 2;
      int order = model_compare_text(text, length, model_category_codes[middle].text, spec->ignores_case);
      if (order == 0) return model_category_codes[middle].code;
      if (order < 0) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
  }
  return spec->other_code >= 0 && strpbrk(text, "0123456789") ? (double)spec->other_code : NAN;
}

/* The number of days from the Unix epoch to the first day of a month. */
static double model_count_days(int year, int month) {
  double years = year - (month <= 2);
  int days_since_march = (153 * ((month + 9) % 12) + 2) / 5;
  return 365 * years + floor(years / 4) - floor(years / 100) + floor(years / 400) + days_since_march - 719468;
}

/* Like strtod: returns a pointer to the first character that is not part of the date. */
static const char* model_parse_date(const char* text, double* timestamp) {
  int year, month, day, hour = 0, minute = 0, length = 0;
  double second = 0;
  if (sscanf(text, "%4d-%2d-%2d%n", &year, &month, &day, &length) != 3 || length != 10) return text;
  text += length;
  if (sscanf(text, "%*1[T ]%2d:%2d%n", &hour, &minute, &length) == 2) {
    int zone_hours, zone_minutes;
    text += length;
    if (sscanf(text, ":%lf%n", &second, &length) == 1) text += length;
    if (*text == 'Z') {
      text++;
    } else if (sscanf(text, "%*1[-+]%2d:%2d%n", &zone_hours, &zone_minutes, &length) == 2) {
      minute -= (*text == '-' ? -1 : 1) * (60 * zone_hours + zone_minutes);
      text += length;
    }
  }
  double minutes = ((model_count_days(year, month) + day - 1) * 24 + hour) * 60 + minute;
  *timestamp = minutes * 60000 + floor(second * 1000 + 1e-6);
  return text;
}

/* Returns 0 if the text cannot be parsed. */
static int model_encode_cell(int column, const char* text, double* cell) {
  const model_column_spec* spec = &model_column_specs[column];
  *cell = NAN;
  if (!text) return 1;
  if (spec->kind == MODEL_KIND_CATEGORY) {
    *cell = model_category(column, text);
    return 1;
  }
  size_t length = model_trim_text(&text);
  char* number_end = NULL;
  double value = spec->kind == MODEL_KIND_NUMBER ? strtod(text, &number_end) : NAN;
  const char* end = number_end ? number_end : model_parse_date(text, &value);
  if (length > 0 && end == text + length) {
    *cell = value;
  } else if (model_compare_text(text, length, "true", 1) == 0) {
    *cell = 1;
  } else if (model_compare_text(text, length, "false", 1) == 0) {
    *cell = 0;
  } else if (strpbrk(text, "0123456789")) {
    return 0;
  }
  for (int i = 0; i < spec->missing_count; i++) {
    if (*cell == model_doubles[spec->first_missing + i]) *cell = NAN;
  }
  return 1;
}

/* A key holds each column's category code plus one, or 0 for a missing value. */
static double model_look_up_categories(const model_transform* transform, const double* cells) {
  for (int low = 0, high = transform->entry_count; low < high;) {
    int middle = (low + high) / 2, order = 0;
    const int* key = &model_integers[transform->first_key + middle * transform->column_count];
    for (int i = 0; order == 0 && i < transform->column_count; i++) {
      double code = cells[transform->columns[i]];
      order = (code >= 0 && code < 2e9 ? (int)code + 1 : 0) - key[i];
    }
    if (order == 0) return model_doubles[transform->first_value + middle];
    if (order < 0) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return transform->fallback;
}

static double model_extract_date_part(int type, double timestamp) {
  if (!(fabs(timestamp) <= 9e14)) return NAN;
  double day = floor(timestamp / 86400000);
  if (type == MODEL_TRANSFORM_HOUR) return floor((timestamp - day * 86400000) / 3600000);
  if (type == MODEL_TRANSFORM_WEEKDAY) return day + 3 - 7 * floor((day + 3) / 7);
  int year = (int)floor(day / 365.2425) + 1971, month = 12;
  while (model_count_days(year, 1) > day) year--;
  while (model_count_days(year, month) > day) month--;
  return type == MODEL_TRANSFORM_YEAR ? year : month;
}

static double model_apply_transform(const model_transform* transform, const double* cells) {
  double cell = cells[transform->columns[0]];
  if (isinf(cell)) cell = cell > 0 ? DBL_MAX : -DBL_MAX;
  switch (transform->type) {
    case MODEL_TRANSFORM_YEAR:
    case MODEL_TRANSFORM_MONTH:
    case MODEL_TRANSFORM_WEEKDAY:
    case MODEL_TRANSFORM_HOUR:
      return model_extract_date_part(transform->type, cell);
    case MODEL_TRANSFORM_LOOKUP:
      return model_look_up_categories(transform, cells);
    case MODEL_TRANSFORM_NONZERO:
      return fabs(cell) <= 1e-35f ? NAN : cell;
    default: /* MODEL_TRANSFORM_COLUMN */
      return cell;
  }
}

static int model_goes_left(const model_node* node, double value) {
  if (isnan(value)) return node->missing_left;
  if (node->code_count < 0) return value <= node->threshold;
  for (int i = 0; i < node->code_count; i++) {
    if (model_integers[node->first_code + i] == value) return 1;
  }
  return 0;
}

static int model_find_leaf(const model_tree* tree, const double* features) {
  int index = tree->node_count > 0 ? 0 : ~0;
  while (index >= 0) {
    const model_node* node = &model_nodes[tree->first_node + index];
    index = model_goes_left(node, features[node->feature_index]) ? node->left : node->right;
  }
  return ~index;
}

static int model_compare_doubles(const void* first, const void* second) {
  double a = *(const double*)first, b = *(const double*)second;
  return (a > b) - (a < b);
}

static void model_apply_link(double* scores) {
  double max_score = scores[0], sum = 0;
  for (int i = 0; i < MODEL_SCORE_COUNT; i++) max_score = fmax(max_score, scores[i]);
  for (int i = 0; i < MODEL_SCORE_COUNT; i++) {
    if (MODEL_LINK == MODEL_LINK_SIGMOID) scores[i] = 1 / (1 + exp(-scores[i]));
    if (MODEL_LINK == MODEL_LINK_EXP) scores[i] = exp(scores[i]);
    if (MODEL_LINK == MODEL_LINK_SOFTMAX) sum += scores[i] = exp(scores[i] - max_score);
  }
  for (int i = 0; MODEL_LINK == MODEL_LINK_SOFTMAX && i < MODEL_SCORE_COUNT; i++) scores[i] /= sum;
  if (MODEL_LINK == MODEL_LINK_SORTED)
    qsort(scores, MODEL_SCORE_COUNT, sizeof *scores, model_compare_doubles);
}

void model_predict_cells(const double cells[MODEL_COLUMNS], double out[MODEL_OUTPUTS]) {
  double features[MODEL_FEATURE_COUNT + 1];
  double offset = MODEL_HAS_OFFSET ? cells[MODEL_COLUMNS - 1] : 0;
  /* A binary model has one score, for its second class. */
  double* scores = out + (MODEL_OUTPUTS - MODEL_SCORE_COUNT);
  for (int i = 0; i < MODEL_FEATURE_COUNT; i++)
    features[i] = model_apply_transform(&model_transforms[i], cells);
  for (int i = 0; i < MODEL_SCORE_COUNT; i++) scores[i] = model_doubles[i] + offset;
  for (const model_tree* tree = model_trees; tree < model_trees + MODEL_TREE_COUNT; tree++) {
    int leaf_start = tree->first_leaf_value + model_find_leaf(tree, features) * tree->output_count;
    for (int i = 0; i < tree->output_count; i++)
      scores[tree->first_output + i] += model_doubles[leaf_start + i];
  }
  model_apply_link(scores);
  if (scores != out) out[0] = 1 - scores[0];
}

int model_predict(const char* const row[MODEL_COLUMNS], double out[MODEL_OUTPUTS]) {
  double cells[MODEL_COLUMNS];
  for (int i = 0; i < MODEL_COLUMNS; i++) {
    if (!model_encode_cell(i, row[i], &cells[i])) return 1 + i;
  }
  if (MODEL_HAS_OFFSET && isnan(cells[MODEL_COLUMNS - 1])) return MODEL_COLUMNS;
  model_predict_cells(cells, out);
  return 0;
}

#if MODEL_HAS_CLASSES
/* MODEL_POSITIVE_CLASS is -1 unless the model has a decision threshold. */
const char* model_label(const double out[MODEL_OUTPUTS]) {
  int best_class = MODEL_POSITIVE_CLASS == 0 ? 1 : 0;
  for (int i = 0; i < MODEL_OUTPUTS; i++) {
    if (i == MODEL_POSITIVE_CLASS && out[i] >= MODEL_THRESHOLD) return model_classes[i];
    if (i != MODEL_POSITIVE_CLASS && out[i] > out[best_class]) best_class = i;
  }
  return model_classes[best_class];
}
#endif
