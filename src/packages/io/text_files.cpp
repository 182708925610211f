// loadtxt, genfromtxt and savetxt. js/src/packages/io reads and writes the bytes, and runs
// converters.
#include <algorithm>

#include "iter/convert.h"
#include "packages/io/file_bytes.h"
#include "packages/io/read_flags.h"
#include "packages/io/row_format.h"
#include "packages/io/table.h"
#include "registry/operator.h"

namespace numlane {
namespace {

using Kind = Value::Kind;
using Count = std::optional<std::int64_t>;
using Text = std::optional<std::string_view>;
using Columns = std::optional<std::vector<std::int64_t>>;

// None, a string or a list of them.
std::vector<std::string_view> readStrings(const Argument& argument) {
  std::vector<std::string_view> strings;
  if (argument.is(Kind::List)) {
    for (Value& item : argument.value.items)
      strings.push_back(Argument{item, argument.name}.string());
  } else if (!argument.isAbsent() && !(argument.is(Kind::Array) && argument.array().size() == 0)) {
    strings.push_back(argument.string());
  }
  return strings;
}

void requireCount(Count count, const char* name) {
  if (count < 0 && count) fail(ErrorKind::Value, "{} cannot be negative, but got {}", name, *count);
}

void requireCharacter(Text text, const char* name) {
  if (!text) return;
  const auto startsCharacter = [](char c) { return (c & 0xc0) != 0x80; };
  if (std::ranges::count_if(*text, startsCharacter) != 1 || text == "\n" || text == "\r")
    fail(ErrorKind::Type, "{} must be one character, not a newline, but got '{}'", name, *text);
}

TableOptions readCommonOptions(const Argument& comments, Text decimal, Columns usecols,
                               const Argument& converted, Count maxRows) {
  TableOptions options;
  options.dialect.comments = readStrings(comments);
  if (std::ranges::count(options.dialect.comments, std::string_view()) > 0)
    fail(ErrorKind::Value, "comments cannot be an empty string; pass null for no comments");
  if (decimal && decimal != "." && decimal != ",")
    fail(ErrorKind::Value, "decimal must be '.' or ',', but got '{}'", *decimal);
  options.decimalIsGiven = decimal.has_value();
  options.dialect.decimal = decimal.value_or(".").front();
  options.usecols = std::move(usecols);
  options.convertsAll = converted.is(Kind::Bool);
  if (!options.convertsAll && !converted.isAbsent()) options.converted = converted.integers();
  options.hasConverters = options.convertsAll || !options.converted.empty();
  options.keepsEmptyColumns = options.usecols || !options.converted.empty();
  requireCount(maxRows, "max_rows");
  options.maxRows = maxRows.value_or(options.maxRows);
  return options;
}

// The array alone, unless JS needs the other fields. The fields are those of Table in tables.ts.
Value toValue(const Table& table, bool inFull) {
  if (!inFull && table.convertedColumns.empty() && table.droppedRows == 0) return table.values;
  std::vector<Value> names, converted, types;
  for (const std::string& name : table.names) names.emplace_back(name);
  for (const std::int64_t column : table.convertedColumns) converted.emplace_back(column);
  for (const auto& type : table.types) types.push_back(type ? Value(*type) : Value::none());
  return Value::record("values names fileColumns convertedColumns convertedCells types droppedRows",
                       {table.values, std::move(names), table.fileColumns, std::move(converted),
                        table.convertedCells, std::move(types), table.droppedRows});
}

Value loadtxt(const Array& bytes, DType dtype, const Argument& comments, Text delimiter,
              const Argument& converted, Count skiprows, Columns usecols, Count maxRows,
              Text quotechar, Text decimal) {
  TableOptions options =
      readCommonOptions(comments, decimal, std::move(usecols), converted, maxRows);
  requireCharacter(delimiter, "delimiter");
  requireCharacter(quotechar, "quotechar");
  requireCount(skiprows, "skiprows");
  Dialect& dialect = options.dialect;
  const bool commentIsLong = dialect.comments.size() == 1 && dialect.comments[0].size() > 1;
  if (quotechar && (dialect.comments.size() > 1 || commentIsLong))
    fail(ErrorKind::Value,
         "comments must be one character or null when quotechar is set, but got {} strings, "
         "starting with '{}'",
         dialect.comments.size(), dialect.comments[0]);
  const auto isComment = [&](Text text) {
    return text && std::ranges::count(dialect.comments, *text) > 0;
  };
  if (isComment(delimiter) || isComment(quotechar) || (delimiter && delimiter == quotechar))
    fail(ErrorKind::Type,
         "delimiter, comments and quotechar must all differ, but '{}' is used twice",
         isComment(quotechar) ? *quotechar : *delimiter);
  dialect.delimiter = delimiter.value_or("");
  dialect.quote = quotechar.value_or("");
  options.dtype = dtype;
  options.skipLines = skiprows;
  const std::string_view text = viewAsText(bytes);
  if (delimiter || skiprows) return toValue(readTable(text, options), false);
  // Whatever NumPy reads is read as it does, unless that shifts cells.
  std::optional<Table> table;
  try {
    table = readTable(text, options);
  } catch (const Error& error) {
    if (error.kind != ErrorKind::Value) throw;
  }
  if (table) checkWhitespaceReading(text, options);
  options.detects = true;
  return toValue(table ? *table : readTable(text, options), false);
}

void setDelimiter(TableOptions& options, const Argument& delimiter) {
  Dialect& dialect = options.dialect;
  options.detects = delimiter.isAbsent();
  if (delimiter.is(Kind::String)) {
    dialect.delimiter = delimiter.string();
  } else if (!options.detects) {
    dialect.widths = delimiter.integers();
    dialect.repeatsWidth = delimiter.is(Kind::Number) || delimiter.array().ndim() == 0;
    for (const std::int64_t width : dialect.widths) requireCount(width, "a width in delimiter");
    if (dialect.repeatsWidth && dialect.widths[0] == 0) dialect.widths.clear();
  }
}

Value genfromtxt(const Array& bytes, std::optional<DType> dtype, const Argument& comments,
                 const Argument& delimiter, const Argument& converted, Count skipHeader,
                 std::int64_t skipFooter, Columns usecols, Count maxRows, Text decimal,
                 const Argument& missing, const Argument& filling, std::int64_t flags) {
  TableOptions options =
      readCommonOptions(comments, decimal, std::move(usecols), converted, maxRows);
  setDelimiter(options, delimiter);
  options.dialect.asPython = true;
  options.dtype = dtype.value_or(DType::Bool);
  options.infersTypes = !dtype;
  options.skipLines = skipHeader;
  options.skipFooter = skipFooter;
  options.hasNames = (flags & Names) != 0;
  options.autostrip = (flags & Autostrip) != 0;
  options.loose = (flags & Loose) != 0;
  options.fillsAnything = (flags & FillsAnything) != 0;
  options.dropsRaggedRows = (flags & DropsRagged) != 0;
  options.readsHeaderOnly = (flags & HeaderOnly) != 0;
  options.hasConverters |= (flags & HasConverters) != 0;
  options.keepsEmptyColumns |= (flags & KeepsEmptyColumns) != 0;
  for (Value& columnValues : missing.value.items) {
    options.missingValues.push_back(readStrings({columnValues, missing.name}));
    for (const std::string_view missingValue : options.missingValues.back())
      options.allMissingValues.insert(missingValue);
  }
  if (!filling.isAbsent() && filling.array(options.dtype).size() > 0)
    options.filling = copyAs(filling.array(options.dtype), options.dtype, Order::C);
  return toValue(readTable(viewAsText(bytes), options), (flags & InFull) != 0);
}

const Operator kReadLoadtxt{
    "_loadtxt(bytes, dtype='float64', comments='#', delimiter=None, converters=None, "
    "skiprows=None, usecols=None, max_rows=None, quotechar=None, decimal=None)",
    loadtxt,
    {.doc = "The table in UTF-8 text, by loadtxt's rules.", .role = Role::Internal}};
const Operator kReadGenfromtxt{
    "_genfromtxt(bytes, dtype='float64', comments='#', delimiter=None, converters=None, "
    "skip_header=None, skip_footer=0, usecols=None, max_rows=None, decimal=None, "
    "missing_values=None, filling_values=None, flags=0)",
    genfromtxt,
    {.doc = "The table in UTF-8 text, by genfromtxt's rules.", .role = Role::Internal}};
const Operator kFormatRows{
    "_savetxt(rows, fmt='%g', newline='', whole=False)",
    formatRows,
    {.doc = "The bytes of each row under a printf format.", .role = Role::Internal}};

const Operator kLoadtxt{
    "loadtxt(fname: TextInput, dtype: DTypeInput='float64', "
    "comments: string | readonly string[] | null='#', delimiter: string=None, "
    "converters: Converter | ByColumn<Converter>=None, skiprows: Integer=0, "
    "usecols: Integers=None, unpack: boolean=False, ndmin: number=0, encoding: string=None, "
    "max_rows: Integer=None, *, quotechar: string=None, decimal: DecimalMark=None)",
    {.doc = "The numbers in a text table. A missing or bad cell is an error.",
     .returns = "NDArray",
     .script = "packages/io/loadtxt"}};
const Operator kGenfromtxt{
    "genfromtxt(fname: TextInput, dtype: DTypeInput | null='float64', comments: string | null='#', "
    "delimiter: string | Integers=None, skip_header: Integer=0, skip_footer: Integer=0, "
    "converters: ByColumn<Converter>=None, missing_values: MissingValues=None, "
    "filling_values: FillingValues=None, usecols: ColumnChoice=None, names: ColumnNames=None, "
    "excludelist: readonly string[]=None, deletechars?: string, replace_space: string='_', "
    "autostrip: boolean=False, case_sensitive: boolean | 'upper' | 'lower'=True, "
    "defaultfmt: string='f%i', unpack: boolean=None, usemask: false=False, loose: boolean=True, "
    "invalid_raise: boolean=True, max_rows: Integer=None, encoding: string=None, *, "
    "ndmin: number=0, decimal: DecimalMark=None)",
    {.doc = "The numbers in a text table, with NaN or a filling value for missing cells.",
     .returns = "dtype: null => any; -names => NDArray; any",
     .script = "packages/io/genfromtxt"}};
const Operator kSavetxt{
    "savetxt(fname: FilePath | null, X: ArrayInput, fmt: string | readonly string[]='%.18e', "
    "delimiter: string=' ', newline: string='\\n', header: string='', footer: string='', "
    "comments: string='# ', encoding: string=None)",
    {.doc = "Writes a text table, or returns its bytes if `fname` is null.",
     .returns = "fname: null => FileBytes; void",
     .script = "packages/io/savetxt"}};

}  // namespace
}  // namespace numlane
