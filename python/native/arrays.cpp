#include "arrays.hpp"

#include <dlpack/dlpack.h>

#include "gil.hpp"

namespace gpufilters::python {
namespace {

/// DLPack 1's DLManagedTensorVersioned, which Debian 12's header lacks. Without it NumPy 2 gives read-only
/// arrays.
struct VersionedTensor {
  std::array<std::uint32_t, 2> version{1, 0};
  void* manager_ctx = nullptr;
  void (*deleter)(VersionedTensor*) = nullptr;
  std::uint64_t flags = 0;
  DLTensor dl_tensor{};
};

template <typename Managed>
constexpr const char* kCapsuleName =
    std::is_same_v<Managed, DLManagedTensor> ? "dltensor" : "dltensor_versioned";

/// What a consumer holds. Its deleter needs no GIL.
template <typename Managed>
struct Export {
  Managed managed{};
  std::shared_ptr<const Values> values;
  std::unique_ptr<Loan> loan;
  std::vector<std::int64_t> shape;
  std::vector<std::int64_t> strides;
};

template <typename Managed>
pybind11::capsule export_as(std::shared_ptr<const Values> values, std::optional<std::uintptr_t> stream) {
  const Service& service = values->service;
  GstBuffer* buffer = values->buffer.get();
  auto held = std::make_unique<Export<Managed>>();
  held->values = values;
  held->shape = values->shape;
  held->strides = values->strides;
  for (std::int64_t& stride : held->strides) stride /= values->bytes;

  DLTensor& tensor = held->managed.dl_tensor;
  if (stream) {
    held->loan = service.lend(buffer, {.backend = Backend::Cuda,
                                       .reads = true,
                                       .writes = false,
                                       .cuda_stream = reinterpret_cast<void*>(*stream),
                                       .uses_any_stream = true});
    tensor.data = held->loan->memory;
    tensor.device = {kDLCUDA, service.device_of(buffer).index};
  } else {
    without_gil([&] { tensor.data = const_cast<std::byte*>(service.bytes_of(buffer)); });
    tensor.device = {kDLCPU, 0};
  }
  tensor.ndim = static_cast<int>(held->shape.size());
  tensor.dtype = {static_cast<std::uint8_t>(values->is_float ? kDLFloat : kDLUInt),
                  static_cast<std::uint8_t>(8 * values->bytes), 1};
  tensor.shape = held->shape.data();
  tensor.strides = held->strides.data();
  held->managed.manager_ctx = held.get();
  held->managed.deleter = [](Managed* self) { delete static_cast<Export<Managed>*>(self->manager_ctx); };

  // A consumer renames the capsule, and then calls the deleter itself.
  return pybind11::capsule(&held.release()->managed, kCapsuleName<Managed>, [](PyObject* capsule) {
    if (PyCapsule_IsValid(capsule, kCapsuleName<Managed>) == 0) return;
    auto* unused = static_cast<Managed*>(PyCapsule_GetPointer(capsule, kCapsuleName<Managed>));
    unused->deleter(unused);
  });
}

const DLTensor& tensor_in(const pybind11::capsule& capsule) {
  const std::string_view name = capsule.name() != nullptr ? capsule.name() : "";
  if (name == kCapsuleName<DLManagedTensor>) return capsule.get_pointer<DLManagedTensor>()->dl_tensor;
  if (name == kCapsuleName<VersionedTensor>) return capsule.get_pointer<VersionedTensor>()->dl_tensor;
  throw std::invalid_argument("The array's __dlpack__ gave no tensor. Pass a NumPy array.");
}

std::string type_name(DLDataType type) {
  const char* kind = type.code == kDLUInt    ? "uint"
                     : type.code == kDLInt   ? "int"
                     : type.code == kDLFloat ? "float"
                                             : "other";
  return kind + std::to_string(type.bits) + (type.lanes == 1 ? "" : "x" + std::to_string(type.lanes));
}

/// Values for each axis, in the order of an array's.
std::vector<std::int64_t> by_axis(const Format& format, std::int64_t row, std::int64_t column,
                                  std::int64_t channel) {
  if (format.order.size() == 1) return {row, column};
  return format.planes() == 1 ? std::vector{row, column, channel} : std::vector{channel, row, column};
}

}  // namespace

std::vector<std::int64_t> shape_of(const Format& format, std::int64_t height, std::int64_t width) {
  return by_axis(format, height, width, std::ssize(format.order));
}

Values values_of(const Picture& picture) {
  const FrameInfo& frame = picture.info;
  const Format& format = *frame.format;
  if (!is_array_format(format)) throw std::logic_error("a frame is no array");
  const ArraySteps steps = steps_of(frame);
  return {picture.service,
          share(picture.buffer.get()),
          shape_of(format, frame.height, frame.width),
          by_axis(format, steps.row, steps.column, steps.channel),
          format.sample_bytes(),
          false};
}

pybind11::buffer_info host_side(const Values& values) {
  const char* type = values.is_float ? (values.bytes == 2 ? "e" : "f") : (values.bytes == 2 ? "H" : "B");
  return {const_cast<std::byte*>(values.service.bytes_of(values.buffer.get())),
          values.bytes,
          type,
          std::ssize(values.shape),
          values.shape,
          values.strides};
}

ArraySteps steps_in(const Array& array, const Format& format) {
  const std::vector<std::int64_t>& strides = array.strides;
  if (format.planes() > 1) return {strides.at(1), strides.at(2), strides.at(0)};
  return {strides.at(0), strides.at(1), format.order.size() == 1 ? 0 : strides.at(2)};
}

pybind11::capsule to_dlpack(std::shared_ptr<const Values> values, std::optional<std::uintptr_t> stream,
                            bool is_versioned) {
  return (is_versioned ? export_as<VersionedTensor> : export_as<DLManagedTensor>)(std::move(values), stream);
}

std::pair<Array, std::string> from_dlpack(const pybind11::capsule& capsule) {
  const DLTensor& tensor = tensor_in(capsule);
  Array array{.first = static_cast<const std::byte*>(tensor.data) + tensor.byte_offset,
              .shape = {tensor.shape, tensor.shape + tensor.ndim},
              .strides = std::vector<std::int64_t>(tensor.ndim),
              .is_on_device = tensor.device.device_type == kDLCUDA};
  std::int64_t dense = 1;
  for (int axis = tensor.ndim - 1; axis >= 0; dense *= array.shape[axis--]) {
    // Along an axis of one sample, a stride may be anything.
    const std::int64_t stride =
        tensor.strides != nullptr && array.shape[axis] > 1 ? tensor.strides[axis] : dense;
    array.strides[axis] = stride * (tensor.dtype.bits / 8);
  }
  return {std::move(array), type_name(tensor.dtype)};
}

}  // namespace gpufilters::python
