#include "fusion/schedule.h"

#include "kernels/cast.h"

namespace numlane {
namespace {

class Scheduler {
 public:
  Scheduler(const Expression& expression, Schedule& schedule)
      : expression_(expression), schedule_(schedule), nodeStreams_(expression.size(), -1) {}

  int scheduleNode(int index) {
    if (nodeStreams_[index] < 0) nodeStreams_[index] = addNode(expression_[index]);
    return nodeStreams_[index];
  }

 private:
  using Kind = Expression::Node::Kind;

  int addStream(const Schedule::Stream& stream) {
    schedule_.streams.push_back(stream);
    return static_cast<int>(schedule_.streams.size()) - 1;
  }

  int addStep(Schedule::Step step) {
    step.streams[step.loop.inputs] = addStream({.dtype = step.loop.resultType()});
    schedule_.steps.push_back(step);
    return step.getOutput();
  }

  int castStream(int source, DType dtype) {
    const DType from = schedule_.streams[source].dtype;
    if (castIsCopy(from, dtype)) return source;
    for (const Schedule::Step& step : schedule_.steps) {
      if (step.loop.operation == Operation::Cast && step.streams[0] == source &&
          step.loop.types[0] == from && step.loop.resultType() == dtype)
        return step.getOutput();
    }
    return addStep({getCastLoop(from, dtype), nullptr, {source}});
  }

  int addNode(const Expression::Node& node) {
    if (node.kind == Kind::Constant)
      return addStream(
          {.dtype = node.dtype, .isBroadcast = true, .constant = node.constant.data()});
    if (node.kind == Kind::Array) {
      schedule_.arrays.push_back(node.array);
      return addStream(
          {.dtype = node.dtype, .operand = static_cast<int>(schedule_.arrays.size()) - 1});
    }
    Schedule::Step step{node.loop, node.context, {}};
    for (int i = 0; i < node.loop.inputs; ++i)
      step.streams[i] = castStream(scheduleNode(node.inputs[i]), node.loop.types[i]);
    return addStep(step);
  }

  const Expression& expression_;
  Schedule& schedule_;
  std::vector<int> nodeStreams_;
};

}  // namespace

Schedule::Schedule(const Expression& expression, std::span<const int> results) {
  const auto nodeCount = static_cast<std::size_t>(expression.size());
  streams.reserve(2 * nodeCount);
  steps.reserve(2 * nodeCount);
  arrays.reserve(nodeCount);
  Scheduler scheduler(expression, *this);
  for (const int node : results) resultStreams.push_back(scheduler.scheduleNode(node));
  for (const int stream : resultStreams) streams[stream].isResult = true;
}

}  // namespace numlane
