#pragma once

#include <list>

#include "device/flight.hpp"
#include "memory/gate.hpp"

namespace gpufilters {

/// The launches that make one result, with all the frames that they read and write:
///
///   Transaction transaction(engine);
///   const Lease& source = transaction.add(input.read(buffer));  // And any others.
///   transaction.begin();
///   filter.run(source.frame, ...);
///   transaction.commit(flight, completion);
///
/// If it goes without having been committed, whatever was submitted ends before the frames are let go.
class Transaction {
 public:
  /// Runs on any thread once the work is done. It neither blocks nor calls the application.
  using Completion = std::function<void()>;

  explicit Transaction(Engine& engine) : engine_(engine) { engine.choose_queue(); }
  ~Transaction();

  /// `host_is_next` has a written frame start for the host as soon as it is made.
  Lease& add(Lease lease, bool host_is_next = false);
  /// From here on, the engine's queue is this thread's, and its launches follow all that the frames wait for.
  void begin();
  /// Submits the launches, and adds them to the work in flight. Returns their end. `completion` may be empty.
  Moment commit(Flight& flight, Completion completion);

 private:
  Engine& engine_;
  std::list<std::pair<Lease, bool>> leases_;
  std::optional<Engine::Work> work_;
  bool is_committed_ = false;
};

}  // namespace gpufilters
