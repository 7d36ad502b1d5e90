// Queues, events, engines and mirrored buffers, on each back end.
#include <gmock/gmock.h>

#include <algorithm>
#include <cstring>
#include <future>
#include <thread>

#include "device/adder.hpp"
#include "device/mirrored_buffer.hpp"
#include "device/registry.hpp"
#include "device/targets.hpp"

namespace gpufilters::test {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

/// Large enough that work which is wrongly not waited for is still under way when its result is read.
constexpr std::size_t kSize = 1 << 20;

/// Bytes that count up from `first`, with a period that no power of two divides.
std::vector<std::byte> ramp(int first) {
  static const std::vector<std::byte> from_zero = [] {
    std::vector<std::byte> bytes(kSize);
    for (std::size_t i = 0; i < kSize; ++i) bytes[i] = static_cast<std::byte>(i % 251);
    return bytes;
  }();
  std::vector<std::byte> bytes = from_zero;
  for (std::byte *at = bytes.data(), *end = at + kSize; at != end; ++at) {
    *at = static_cast<std::byte>(static_cast<int>(*at) + first);
  }
  return bytes;
}

bool holds_ramp(const std::byte* bytes, int first) {
  return std::memcmp(bytes, ramp(first).data(), kSize) == 0;
}
void write_ramp(std::byte* bytes, int first) { std::memcpy(bytes, ramp(first).data(), kSize); }

class Queues : public TargetTest {
 protected:
  std::unique_ptr<Kernel> adder() const { return device().create_kernel(kAdder, "add"); }
};
RUN_ON_EACH_TARGET(Queues);

TEST_P(Queues, RunCommandsInOrder) {
  const auto queue = device().create_queue(Timing::Off);
  const auto kernel = adder();
  const auto first = device().allocate(kSize);
  const auto second = device().allocate(kSize);
  const auto host = device().allocate_pinned(kSize);
  EXPECT_EQ(reinterpret_cast<std::uintptr_t>(host->data()) % 64, 0U);
  write_ramp(host->data(), 0);

  queue->upload(*first, host->data(), kSize);
  add(*queue, *kernel, *second, *first, kSize, 3);
  add(*queue, *kernel, *second, *second, kSize, 4);
  queue->copy(*first, *second, kSize);
  queue->download(host->data(), *first, kSize);
  queue->finish();
  EXPECT_TRUE(holds_ramp(host->data(), 7));
}

// Short launches that come again in a batch go as a graph, which must not remember too much.
TEST_P(Queues, BatchesThatComeAgainSeeNewContentsAndArguments) {
  constexpr std::size_t kShort = 4096;
  const auto queue = device().create_queue(Timing::Off);
  const auto kernel = adder();
  const std::array buffers = {device().allocate(kShort), device().allocate(kShort)};
  for (int turn = 0; turn < 700; ++turn) {
    const int amount = turn < 20 ? turn / 8 : turn / 2;  // At the end, more kinds than are remembered.
    const Buffer& source = *buffers[turn < 20 ? turn % 2 : 0];
    const Buffer& target = *buffers[turn < 20 ? 1 - turn % 2 : 1];
    std::vector<std::byte> bytes(kShort, static_cast<std::byte>(turn));
    queue->upload(source, bytes.data(), kShort);
    queue->begin_batch();
    add(*queue, *kernel, target, source, kShort, 3);
    add(*queue, *kernel, target, target, kShort, amount);
    queue->end_batch();
    queue->download(bytes.data(), target, kShort);
    queue->finish();
    ASSERT_EQ(std::ranges::count(bytes, static_cast<std::byte>(turn + 3 + amount)), kShort) << turn;
  }
}

TEST_P(Queues, ABatchKeepsLaunchesAndOtherCommandsInOrder) {
  const auto queue = device().create_queue(Timing::Off);
  const auto kernel = adder();
  const auto first = device().allocate(kSize);
  const auto second = device().allocate(kSize);
  std::vector<std::byte> bytes = ramp(0);
  queue->begin_batch();
  queue->upload(*first, bytes.data(), kSize);
  for (int i = 0; i < 40; ++i) add(*queue, *kernel, *first, *first, kSize, 1);
  queue->copy(*second, *first, kSize);
  add(*queue, *kernel, *second, *second, kSize, 2);
  queue->download(bytes.data(), *second, kSize);
  queue->end_batch();
  queue->finish();
  EXPECT_TRUE(holds_ramp(bytes.data(), 42));
}

TEST_P(Queues, ABatchThatIsNeverSubmittedLeavesNothingForTheNext) {
  const auto timeline = std::make_shared<Timeline>(device().create_queue(Timing::Off));
  Queue* queue = &timeline->queue();
  const auto kernel = adder();
  const auto buffer = device().allocate(kSize);
  add(Batch(timeline, {}).queue(), *kernel, *buffer, *buffer, kSize, 100);
  std::vector<std::byte> bytes = ramp(0);
  queue->upload(*buffer, bytes.data(), kSize);
  add(*queue, *kernel, *buffer, *buffer, kSize, 1);
  queue->download(bytes.data(), *buffer, kSize);
  queue->finish();
  EXPECT_TRUE(holds_ramp(bytes.data(), 1));
}

TEST_P(Queues, ATimelineIsUnhurriedOnlyAfterARest) {
  const auto timeline = std::make_shared<Timeline>(device().create_queue(Timing::Off));
  const auto buffer = device().allocate(kSize);
  Batch batch(timeline, {});
  batch.queue().clear(*buffer, kSize);
  const Moment cleared = batch.submit();
  std::this_thread::sleep_for(5ms);
  EXPECT_FALSE(timeline->is_unhurried()) << "nobody has seen its work end";
  cleared.wait();
  std::this_thread::sleep_for(5ms);
  EXPECT_TRUE(timeline->is_unhurried());
}

TEST_P(Queues, TouchOnlyTheBytesAskedFor) {
  const auto queue = device().create_queue(Timing::Off);
  const auto source = device().allocate(kSize);
  const auto target = device().allocate(kSize);
  const std::vector<std::byte> ones = ramp(1);
  const std::vector<std::byte> nines = ramp(9);
  std::vector<std::byte> got = ramp(20);

  queue->upload(*target, ones.data(), kSize);
  queue->upload(*source, nines.data(), kSize);
  queue->copy(*target, *source, 5);
  queue->clear(*target, 3);
  queue->download(got.data(), *target, 7);
  queue->finish();
  std::vector<int> start(8);
  std::transform(got.begin(), got.begin() + 8, start.begin(), std::to_integer<int>);
  EXPECT_THAT(start, ElementsAre(0, 0, 0, 12, 13, 6, 7, 27));
}

TEST_P(Queues, WaitForEachOthersEvents) {
  const std::array queues = {device().create_queue(Timing::Off), device().create_queue(Timing::Off)};
  const auto kernel = adder();
  const std::array buffers = {device().allocate(kSize), device().allocate(kSize)};
  std::vector<std::byte> bytes = ramp(0);

  queues[0]->upload(*buffers[0], bytes.data(), kSize);
  for (int turn = 1; turn <= 20; ++turn) {
    queues[turn % 2]->wait_for(*queues[1 - turn % 2]->record(Timing::Off));
    add(*queues[turn % 2], *kernel, *buffers[turn % 2], *buffers[1 - turn % 2], kSize, 1);
  }
  queues[0]->download(bytes.data(), *buffers[0], kSize);
  queues[0]->finish();
  EXPECT_TRUE(holds_ramp(bytes.data(), 20));
}

TEST_P(Queues, EventsFinishUnaskedAndTellTheTime) {
  const auto queue = device().create_queue(Timing::On);
  const auto kernel = adder();
  const auto buffer = device().allocate(kSize);
  const auto began = std::chrono::steady_clock::now();

  const EventPtr start = queue->record(Timing::On);
  queue->clear(*buffer, kSize);
  add(*queue, *kernel, *buffer, *buffer, kSize, 1);
  const EventPtr end = queue->record(Timing::On);
  while (!end->finished()) std::this_thread::sleep_for(1ms);

  EXPECT_TRUE(start->finished());
  EXPECT_GT(end->since(*start), 0ns);
  EXPECT_LE(end->since(*start), std::chrono::steady_clock::now() - began);
}

TEST_P(Queues, AnEventOutlivesItsQueue) {
  const auto buffer = device().allocate(kSize);
  std::vector<std::byte> bytes = ramp(1);
  auto queue = device().create_queue(Timing::Off);
  queue->clear(*buffer, kSize);
  queue->download(bytes.data(), *buffer, kSize);
  const EventPtr done = queue->record(Timing::Off);
  queue.reset();
  done->wait();
  EXPECT_TRUE(bytes == std::vector<std::byte>(kSize));
}

using Devices = Queues;
RUN_ON_EACH_TARGET(Devices);

TEST_P(Devices, AreSharedByEveryoneWhoChoseTheSame) {
  auto from_thread = std::async(std::launch::async, open_device, device().info());
  EXPECT_EQ(open_device(device().info()).get(), &device());
  EXPECT_EQ(from_thread.get().get(), &device());
}

TEST_P(Devices, RefuseWhatIsTooBigAndCarryOn) {
  EXPECT_THAT([&] { device().allocate(std::size_t{1} << 46); },
              ThrowsMessage<DeviceError>(HasSubstr("smaller frames")));
  EXPECT_EQ(device().create_image({.width = 1 << 24, .height = 1, .channels = 4, .sample_bytes = 1}),
            nullptr);
  EXPECT_FALSE(device().lost());
  EXPECT_NE(device().allocate(kSize), nullptr);
}

TEST_P(Devices, ReportBadProgramsAndCarryOn) {
  static constexpr Program kBroken = {"broken", "kernel void add() { undeclared = 1; }", "not a program"};
  EXPECT_THAT([&] { device().create_kernel(kBroken, "add"); },
              ThrowsMessage<DeviceError>(HasSubstr(GetParam() == Target::Cuda ? "kernels" : "undeclared")));
  EXPECT_THROW(device().create_kernel(kAdder, "missing"), DeviceError);
  EXPECT_FALSE(device().lost());
  EXPECT_GE(adder()->max_group_size(), 1);
}

TEST_P(Devices, RefuseRowsThatDoNotSuitAnImageAndCountItsMemory) {
  if (!device().info().has_images) GTEST_SKIP() << "The device has no images.";
  const ImageFormat format{.width = 33, .height = 5, .channels = 4, .sample_bytes = 1};
  const auto image = engine->create_image(format);
  ASSERT_NE(image, nullptr) << "every device with images has 8-bit RGBA";
  EXPECT_GE(engine->usage().device_memory, 33U * 5 * 4);
  const auto buffer = device().allocate(kSize);
  EXPECT_FALSE(engine->queue().show_rows(*image, *buffer, 1, image->stride()));
  EXPECT_FALSE(engine->queue().show_rows(*image, *buffer, 0, format.row_bytes() - 4));
}

TEST_P(Devices, NeverLayTwoBuffersOverTheSameBytes) {
  const std::vector<std::byte> bytes = ramp(0);
  auto first = device().borrow_host_memory(&bytes[64], 256);
  if (!first) GTEST_SKIP() << "The device copies.";
  EXPECT_EQ(device().borrow_host_memory(&bytes[64], 128), first);
  for (const auto& [start, size] : {std::pair(0, 68), {64, 260}, {128, 4}, {316, 64}, {0, 512}}) {
    EXPECT_EQ(device().borrow_host_memory(&bytes[start], size), nullptr) << start;
  }
  EXPECT_NE(device().borrow_host_memory(&bytes[0], 64), nullptr);
  EXPECT_NE(device().borrow_host_memory(&bytes[320], 64), nullptr);
  first.reset();
  EXPECT_NE(device().borrow_host_memory(&bytes[0], 512), nullptr);
}

TEST_P(Devices, KnowAProgramByItsContents) {
  static constexpr Program kNamesake = {
      kAdder.name, "kernel void other() {}",
      ".version 7.0\n.target sm_75\n.address_size 64\n.visible .entry other() { ret; }"};
  EXPECT_NE(adder(), nullptr);
  EXPECT_NE(device().create_kernel(kNamesake, "other"), nullptr);
}

class MirroredBuffers : public Queues {
 protected:
  static void fill(MirroredBuffer& buffer, int first) {
    write_ramp(buffer.write_on_host(), first);
    buffer.end_host_write();
  }

  /// Submits `target = source + amount` as a filter would, and does not wait.
  static void submit(const std::shared_ptr<Engine>& user, MirroredBuffer& target, MirroredBuffer& source,
                     int amount) {
    const auto kernel = user->device().create_kernel(kAdder, "add");
    Moments after;
    const Buffer& from = source.begin_read(*user, after);
    const Buffer& to = target.begin_write(*user, after);
    const Moment done = user->compute([&] { add(user->queue(), *kernel, to, from, kSize, amount); }, after);
    source.end_read(done);
    target.end_write(user, done);
  }

  std::shared_ptr<Engine> another_engine() const {
    return std::make_shared<Engine>(open_device(device().info()));
  }

  /// What `count` crossings of the bus cost here.
  std::uint64_t transfers(int count) const { return device().info().shares_host_memory ? 0 : count; }
};
RUN_ON_EACH_TARGET(MirroredBuffers);
INSTANTIATE_TEST_SUITE_P(Integrated, MirroredBuffers,
                         testing::Values(Target::CudaIntegrated, Target::OpenClIntegrated),
                         testing::PrintToStringParamName());

TEST_P(MirroredBuffers, AChainOfEnginesCrossesTheBusOnceEachWay) {
  const auto second = another_engine();
  MirroredBuffer input(engine, kSize), middle(engine, kSize), output(second, kSize);
  fill(input, 0);
  submit(engine, middle, input, 1);
  submit(second, output, middle, 2);
  output.start_download();
  EXPECT_TRUE(holds_ramp(output.read_on_host(), 3));
  EXPECT_TRUE(holds_ramp(output.read_on_host(), 3));
  EXPECT_TRUE(holds_ramp(input.read_on_host(), 0));

  EXPECT_EQ(engine->usage().uploads, transfers(1));
  EXPECT_EQ(engine->usage().bytes_uploaded, transfers(1) * kSize);
  EXPECT_EQ(engine->usage().downloads, 0U);
  EXPECT_EQ(second->usage().uploads, 0U);
  EXPECT_EQ(second->usage().downloads, transfers(1));
  EXPECT_EQ(second->usage().bytes_downloaded, transfers(1) * kSize);
}

TEST_P(MirroredBuffers, AreUploadedAgainOnlyAfterAWriteOnTheHost) {
  MirroredBuffer input(engine, kSize), output(engine, kSize);
  fill(input, 0);
  for (int amount = 1; amount <= 3; ++amount) submit(engine, output, input, amount);
  EXPECT_TRUE(holds_ramp(output.read_on_host(), 3));
  EXPECT_EQ(engine->usage().uploads, transfers(1));

  fill(input, 10);
  submit(engine, output, input, 1);
  EXPECT_TRUE(holds_ramp(output.read_on_host(), 11));
  EXPECT_EQ(engine->usage().uploads, transfers(2));
}

// After a rest, transfers leave their own queues for the kernels'.
TEST_P(MirroredBuffers, FramesKeepTheirOrderAcrossRests) {
  MirroredBuffer input(engine, kSize), output(engine, kSize);
  for (int frame = 0; frame < 12; ++frame) {
    fill(input, frame);
    if (frame % 3 == 0) std::this_thread::sleep_for(5ms);
    submit(engine, output, input, 1);
    if (frame % 4 == 0) std::this_thread::sleep_for(5ms);
    EXPECT_TRUE(holds_ramp(output.read_on_host(), frame + 1)) << frame;
  }
  EXPECT_EQ(engine->usage().uploads, transfers(12));
  EXPECT_EQ(engine->usage().downloads, transfers(12));
}

TEST_P(MirroredBuffers, AWriteOnTheHostMayChangeThePadding) {
  MirroredBuffer frame(engine, kSize);
  EXPECT_FALSE(frame.exchange_padding_kept(true));
  frame.read_on_host();
  EXPECT_TRUE(frame.exchange_padding_kept(true));
  fill(frame, 0);
  EXPECT_FALSE(frame.exchange_padding_kept(true));
}

TEST_P(MirroredBuffers, AWriteOnTheHostStartsFromWhatTheDeviceMade) {
  MirroredBuffer frame(engine, kSize);
  fill(frame, 0);
  submit(engine, frame, frame, 5);
  EXPECT_TRUE(holds_ramp(frame.write_on_host(), 5));
}

TEST_P(MirroredBuffers, RecyclingAnInputAtOnceDoesNotDisturbItsReaders) {
  const std::array users = {engine, another_engine()};
  const std::array contents = {ramp(0), ramp(100)};
  MirroredBuffer input(engine, kSize);
  std::deque<MirroredBuffer> outputs;
  for (int frame = 0; frame < 8; ++frame) {
    input.discard();
    std::memcpy(input.write_on_host(), contents[frame % 2].data(), kSize);
    input.end_host_write();
    for (const auto& user : users) submit(user, outputs.emplace_back(user, kSize), input, frame);
  }
  for (int i = 0; i < std::ssize(outputs); ++i) {
    EXPECT_TRUE(holds_ramp(outputs[i].read_on_host(), i / 2 % 2 * 100 + i / 2)) << "output " << i;
  }
}

TEST_P(MirroredBuffers, RecyclingAnOutputAtOnceDoesNotDisturbItsReaders) {
  const auto second = another_engine();
  MirroredBuffer input(engine, kSize), middle(engine, kSize);
  fill(input, 0);
  std::deque<MirroredBuffer> outputs;
  for (int frame = 0; frame < 8; ++frame) {
    middle.discard();
    submit(engine, middle, input, frame);
    submit(second, outputs.emplace_back(second, kSize), middle, 0);
  }
  for (int frame = 0; frame < 8; ++frame) EXPECT_TRUE(holds_ramp(outputs[frame].read_on_host(), frame));
}

TEST_P(MirroredBuffers, AReaderOnTheHostAndKernelsReadAtOnce) {
  MirroredBuffer input(engine, kSize), output(engine, kSize);
  for (int round = 0; round < 2; ++round) {
    input.expect_host_write();
    fill(input, round);
    const std::byte* kept = input.read_on_host();
    submit(engine, output, input, 1);
    EXPECT_TRUE(holds_ramp(output.read_on_host(), round + 1));
    EXPECT_TRUE(holds_ramp(kept, round));
  }
}

TEST_P(MirroredBuffers, DiscardedContentsAreNotMoved) {
  MirroredBuffer frame(engine, kSize);
  fill(frame, 0);
  submit(engine, frame, frame, 1);
  frame.discard();
  fill(frame, 50);
  EXPECT_TRUE(holds_ramp(frame.read_on_host(), 50));
  EXPECT_EQ(engine->usage().downloads, 0U);
}

TEST_P(MirroredBuffers, ManyThreadsReadOneDownload) {
  MirroredBuffer frame(engine, kSize);
  fill(frame, 0);
  submit(engine, frame, frame, 9);
  std::array<std::future<bool>, 4> readers;
  for (auto& reader : readers) {
    reader = std::async(std::launch::async, [&] { return holds_ramp(frame.read_on_host(), 9); });
  }
  for (auto& reader : readers) EXPECT_TRUE(reader.get());
  EXPECT_EQ(engine->usage().downloads, transfers(1));
}

TEST_P(MirroredBuffers, AnOutputOutlivesItsInputAndEngine) {
  MirroredBuffer output(another_engine(), kSize);
  {
    const auto user = another_engine();
    MirroredBuffer input(user, kSize);
    fill(input, 0);
    submit(user, output, input, 4);
  }
  EXPECT_TRUE(holds_ramp(output.read_on_host(), 4));
}

TEST_P(MirroredBuffers, TakeMemoryOnlyForTheSidesInUseAndGiveItBack) {
  const auto peak = [&] { return engine->usage().device_memory + engine->usage().pinned_memory; };
  const MirroredBuffer unused(engine, kSize);
  EXPECT_EQ(peak(), 0U);
  for (int round = 0; round < 3; ++round) MirroredBuffer(engine, kSize).write_on_host();
  EXPECT_EQ(peak(), kSize);
  EXPECT_FALSE(engine->pinned_memory_ran_out());
}

TEST_P(MirroredBuffers, WorkIsTimedOnlyWhenAsked) {
  MirroredBuffer frame(engine, kSize);
  fill(frame, 0);
  submit(engine, frame, frame, 1);
  EXPECT_EQ(engine->usage().kernel_time, 0U);
  engine->set_profiling(true);
  engine->choose_queue();
  submit(engine, frame, frame, 1);
  EXPECT_TRUE(holds_ramp(frame.read_on_host(), 2));
  EXPECT_GT(engine->usage().kernel_time, 0U);
  EXPECT_EQ(engine->usage().upload_time, 0U);
  if (!device().info().shares_host_memory) {
    EXPECT_GT(engine->usage().download_time, 0U);
  }
}

TEST_P(MirroredBuffers, EnginesOfOneThreadShareAQueueAndKeepTheirOrderWhenTheyMove) {
  const auto second = another_engine();
  for (const auto& user : {engine, second}) user->choose_queue();
  EXPECT_EQ(&engine->queue(), &second->queue());

  // Nothing but the engine orders these, as with a filter's working memory.
  const auto kernel = adder();
  const auto scratch = engine->allocate(kSize);
  const std::vector<std::byte> zeros = ramp(0);
  Moment latest = engine->upload(*scratch, zeros.data(), kSize, {});
  engine->compute([] {}, {latest});
  for (int turn = 0; turn < 10; ++turn) {
    const auto step = [&] {
      engine->choose_queue();
      latest = engine->compute([&] { add(engine->queue(), *kernel, *scratch, *scratch, kSize, 1); });
    };
    step();
    std::thread(step).join();
    EXPECT_NE(&engine->queue(), &second->queue());
  }
  std::vector<std::byte> result(kSize);
  engine->download(result.data(), *scratch, kSize, {latest}).wait();
  EXPECT_TRUE(holds_ramp(result.data(), 20));
}

}  // namespace
}  // namespace gpufilters::test
