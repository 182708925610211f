#include "packages/einsum/subscripts.h"

#include <algorithm>

#include "core/error.h"

namespace numlane {
namespace {

constexpr std::int64_t kEllipsis = -1;

Dims parseLabels(std::string_view text) {
  Dims labels;
  while (!text.empty()) {
    const char letter = text.front();
    const bool isEllipsis = text.starts_with("...");
    if (isEllipsis) labels.push_back(kEllipsis);
    else if (letter >= 'A' && letter <= 'Z') labels.push_back(letter - 'A');
    else if (letter >= 'a' && letter <= 'z') labels.push_back(letter - 'a' + 26);
    else if (letter != ' ')
      fail(ErrorKind::Value, "subscripts must consist of letters and '...', but got '{}'", text);
    text.remove_prefix(isEllipsis ? 3 : 1);
  }
  return labels;
}

Dims readSublist(const Argument& list) {
  const auto checkLabel = [](std::int64_t label) {
    if (label < 0 || label >= kBroadcastLabel)
      fail(ErrorKind::Value, "a subscript label must be from 0 to 51, but got {}", label);
    return label;
  };
  Dims labels;
  if (list.is(Value::Kind::List)) {
    for (Value& item : list.value.items)
      labels.push_back(item.kind == Value::Kind::String && item.text == "..."
                           ? kEllipsis
                           : checkLabel(Argument{item, "a label"}.integer()));
  } else {
    for (const std::int64_t label : list.dims()) labels.push_back(checkLabel(label));
  }
  return labels;
}

// Expands an ellipsis to `count` axes.
Dims expandEllipsis(const Dims& labels, int count) {
  const auto ellipses = std::ranges::count(labels, kEllipsis);
  if (ellipses > 1)
    fail(ErrorKind::Value, "a term of subscripts can hold only one '...', but one has {}",
         ellipses);
  if (count < 0 || (ellipses == 0 && count > 0))
    fail(ErrorKind::Value, "a term of subscripts has {} labels for {} axes",
         labels.size() - ellipses, labels.size() - ellipses + count);
  Dims expanded;
  for (const std::int64_t label : labels) {
    if (label != kEllipsis) expanded.push_back(label);
    for (int i = count; label == kEllipsis && i > 0; --i)
      expanded.push_back(kBroadcastLabel + i - 1);
  }
  return expanded;
}

// Returns the labels of the output, if they are given.
std::optional<Dims> readTerms(std::span<Value> given, std::vector<Term>& terms) {
  if (given.size() < 2)
    fail(ErrorKind::Value,
         "operands must hold subscripts and at least one array, but got {} arguments",
         given.size());
  const auto operand = [&](std::size_t i) { return Argument{given[i], "an operand"}.array(); };
  if (given[0].kind != Value::Kind::String) {
    for (std::size_t i = 0; i + 1 < given.size(); i += 2)
      terms.push_back({operand(i), readSublist({given[i + 1], "labels"})});
    return given.size() % 2 == 0 ? std::nullopt
                                 : std::optional(readSublist({given.back(), "labels"}));
  }
  const std::string_view text = given[0].text;
  const std::size_t arrow = text.find("->");
  std::string_view inputs = text.substr(0, arrow);
  const auto count = static_cast<std::size_t>(std::ranges::count(inputs, ',')) + 1;
  if (count != given.size() - 1)
    fail(ErrorKind::Value, "the subscripts name {} operands, but got {}", count, given.size() - 1);
  for (std::size_t i = 1; i <= count; ++i) {
    terms.push_back({operand(i), parseLabels(inputs.substr(0, inputs.find(',')))});
    inputs.remove_prefix(inputs.find(',') + 1);  // nothing, after the last
  }
  return arrow == std::string_view::npos ? std::nullopt
                                         : std::optional(parseLabels(text.substr(arrow + 2)));
}

}  // namespace

Subscripts readSubscripts(const Argument& operands) {
  Subscripts subscripts;
  std::optional<Dims> output = readTerms(operands.value.items, subscripts.terms);
  std::array<int, kLabelCount> useCounts{};
  int broadcastAxes = 0;
  for (Term& term : subscripts.terms) {
    const int ellipsisAxisCount = term.array.ndim() - term.labels.size() +
                                  static_cast<int>(std::ranges::count(term.labels, kEllipsis));
    term.labels = expandEllipsis(term.labels, ellipsisAxisCount);
    broadcastAxes = std::max(broadcastAxes, ellipsisAxisCount);
    for (const std::int64_t label : term.labels) ++useCounts[label];
  }
  if (!output) {
    output.emplace({kEllipsis});
    for (int label = 0; label < kBroadcastLabel; ++label) {
      if (useCounts[label] == 1) output->push_back(label);
    }
  }
  subscripts.output = expandEllipsis(*output, broadcastAxes);
  for (const std::int64_t label : subscripts.output) {
    if (std::exchange(useCounts[label], 0) == 0)
      fail(ErrorKind::Value,
           "output subscript '{}' must appear in an input, and once in the output",
           std::string(1, static_cast<char>(label < 26 ? 'A' + label : 'a' + label - 26)));
  }
  return subscripts;
}

}  // namespace numlane
