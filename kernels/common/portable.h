// The few words in which CUDA and OpenCL C differ. Kernels use these, and otherwise what both share.
//
// The OpenCL back end may define:
//   CPU_SHAPE       groups have one thread, which loops over long vectors
//   COHERENT_LOADS  a volatile word may be read and written while other groups use atomics on it
//   NVIDIA_PTX      warps have 32 threads, and inline PTX is allowed for this architecture, such as 800
//
// A program may define MOST_REGISTERS before its includes, for each thread on NVIDIA's GPUs. A
// LEAN_KERNEL gets 32, which lets a compute unit hold all the threads that it can.
//
// Only this file, resample/images.h, lanes*.h and kernel/dialect.h test those or the compiler.
#pragma once

#ifdef __CUDACC__

typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint;
#define ulong unsigned long long  // A long has 32 bits on Windows, and glibc has a typedef of this name.

#define COHERENT_LOADS
#define NVIDIA_PTX
#define PTX_ARCHITECTURE __CUDA_ARCH__

#ifdef MOST_REGISTERS
#define KERNEL extern "C" __global__ void __launch_bounds__(512 / MOST_REGISTERS * 128)
#else
#define KERNEL extern "C" __global__ void
#endif
#ifdef __maxnreg__
#define LEAN_KERNEL extern "C" __global__ void __maxnreg__(32)
#else
#define LEAN_KERNEL KERNEL
#endif
#define FUNCTION static __device__ __forceinline__
#define GLOBAL
#define LOCAL
#define GROUP_SHARED __shared__

FUNCTION int group_x() { return blockIdx.x; }
FUNCTION int group_y() { return blockIdx.y; }
FUNCTION int groups_x() { return gridDim.x; }
FUNCTION int groups_y() { return gridDim.y; }
FUNCTION int member_x() { return threadIdx.x; }
FUNCTION int member_y() { return threadIdx.y; }
FUNCTION int members_x() { return blockDim.x; }
FUNCTION int members_y() { return blockDim.y; }
FUNCTION void sync_group() { __syncthreads(); }
FUNCTION void sync_group_globally() { __syncthreads(); }  ///< Also orders the group's global accesses.

/// It then lets the next kernel's groups take their places.
FUNCTION void await_earlier_kernels() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
  asm volatile("griddepcontrol.launch_dependents;");
#endif
}

FUNCTION ulong load_early(GLOBAL const ulong* word) { return __ldcg(word); }

#define atomic_add atomicAdd
#define atomic_max atomicMax
#define atomic_or atomicOr
#define atomic_cmpxchg atomicCAS
#define as_float __int_as_float
#define as_int __float_as_int
#define mul_hi __umul64hi

FUNCTION int clamp(int value, int low, int high) { return min(max(value, low), high); }
FUNCTION int lowest_bit(ulong bits) { return __ffsll(bits) - 1; }
FUNCTION int count_bits(ulong bits) { return __popcll(bits); }
FUNCTION int count_word_bits(uint bits) { return __popc(bits); }
FUNCTION int highest_bit(uint bits) { return 31 - __clz(bits); }
FUNCTION ulong wide_product(int a, int b) { return (long long)a * b; }
FUNCTION int high_product(int a, int b) { return __mulhi(a, b); }
FUNCTION float saturated(float value) { return __saturatef(value); }

#else

#ifdef __NV_CL_C_VERSION  // Other compilers get -w.
#pragma clang diagnostic ignored "-Weverything"
#endif

#ifdef NVIDIA_PTX
#define PTX_ARCHITECTURE NVIDIA_PTX
#else
#define PTX_ARCHITECTURE 0
#endif

#define KERNEL __kernel void
#define LEAN_KERNEL KERNEL
#define FUNCTION static inline __attribute__((always_inline))
#define GLOBAL __global

#ifdef CPU_SHAPE
#define LOCAL __private
#define GROUP_SHARED
#define group_x() own_group.x
#define group_y() own_group.y
#define groups_x() own_group.columns
#define groups_y() own_group.rows
#define member_x() 0
#define member_y() 0
#define members_x() 1
#define members_y() 1
#define sync_group()
#define sync_group_globally()
#else
#define LOCAL __local
#define GROUP_SHARED __local
#define groups_x() ((int)get_num_groups(0))
#define groups_y() ((int)get_num_groups(1))
#define group_x() ((int)get_group_id(0))
#define group_y() ((int)get_group_id(1))
#define member_x() ((int)get_local_id(0))
#define member_y() ((int)get_local_id(1))
#define members_x() ((int)get_local_size(0))
#define members_y() ((int)get_local_size(1))
#define sync_group() barrier(CLK_LOCAL_MEM_FENCE)
#define sync_group_globally() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#endif

#define await_earlier_kernels()
FUNCTION ulong load_early(GLOBAL const ulong* word) { return *word; }

FUNCTION int lowest_bit(ulong bits) { return 63 - (int)clz(bits & -bits); }
FUNCTION int count_bits(ulong bits) { return (int)popcount(bits); }
FUNCTION int count_word_bits(uint bits) { return (int)popcount(bits); }
FUNCTION int highest_bit(uint bits) { return 31 - (int)clz(bits); }
FUNCTION ulong wide_product(int a, int b) { return (long)a * b; }
FUNCTION int high_product(int a, int b) { return mul_hi(a, b); }
FUNCTION float saturated(float value) { return clamp(value, 0.0f, 1.0f); }

#endif

#ifdef CPU_SHAPE
#define IS_CPU_SHAPE true
#define UNROLL_ON_GPU KEEP_LOOP
#else
#define IS_CPU_SHAPE false
#define UNROLL_ON_GPU UNROLL
#define HAS_THREAD_GROUPS  // Guards kernels that need several threads in a group.
#endif

/// embed.py opens each kernel with this. On a CPU the body is a function of its own: PoCL compiles a kernel
/// three times over, and Intel's runtime tries to widen it, but neither does that to what it calls. So only
/// the body itself, and not the functions that it calls, can ask for its group's number.
#ifdef CPU_SHAPE
typedef struct {
  int x, y, columns, rows;
} Group;

/// A launch in three dimensions only has PoCL finish compiling. Without AVX-512, PoCL 7 inlines the body
/// after all, and miscompiles the barriers that it adds to loops which every thread is sure to enter. Asking
/// for the thread's number keeps it from being sure.
#define DEFINE_KERNEL(KIND, name, parameters, body_parameters, body_arguments)                        \
  static __attribute__((noinline)) void name##_body body_parameters;                                  \
  KIND name parameters {                                                                              \
    const Group own_group = {get_group_id(0), get_group_id(1), get_num_groups(0), get_num_groups(1)}; \
    if (get_work_dim() < 3 && get_local_id(0) == 0) name##_body body_arguments;                       \
  }                                                                                                   \
  static void name##_body body_parameters
#else
#define DEFINE_KERNEL(KIND, name, parameters, body_parameters, body_arguments) KIND name parameters
#endif
/// This opens a GPU's kernel that calls await_earlier_kernels itself. Until then it may only `load_early`,
/// and nothing that the kernel just before it writes.
#define STARTS_EARLY

#define HAS_DOT_PRODUCTS (PTX_ARCHITECTURE >= 610)     // dp2a and dp4a
#define HAS_SATURATING_PACK (PTX_ARCHITECTURE >= 720)  // cvt.pack
#define HAS_PAIRED_MINIMUM (PTX_ARCHITECTURE >= 900)   // min.u16x2

/// Whether a kernel has several copies of its body, each with some arguments as constants. Other compilers
/// take too long over that.
#define SPECIALISES (PTX_ARCHITECTURE > 0)

#define PRAGMA(text) _Pragma(#text)
#define KEEP_LOOP _Pragma("unroll 1")  // Not before `do`, which Mesa 22 then refuses.
// PoCL optimises a function before it inlines it. A plain `unroll` would then unroll a loop in part, while
// its count is unknown, and the loop's arrays would stay in memory. With `full`, Intel's compiler takes many
// minutes.
#if defined(CPU_SHAPE) && defined(POCL_DEVICE_ADDRESS_BITS)
#define UNROLL _Pragma("clang loop unroll(full)")
#else
#define UNROLL _Pragma("unroll")
#endif

/// For a value that is not negative.
FUNCTION int rounded_up(int value, int multiple) { return (value + multiple - 1) / multiple * multiple; }

#define thread_x() (group_x() * members_x() + member_x())
#define thread_y() (group_y() * members_y() + member_y())
#define member() (member_y() * members_x() + member_x())
#define members() (members_x() * members_y())

/// Shares the indices below `count` among a group, whatever its size.
#define FOR_EACH_IN_GROUP(index, count) for (int index = member(); index < (count); index += members())

/// A thread's share of a row's multiples of `step`: a CPU thread has all of them, a GPU thread only one.
#define first_across(step) (IS_CPU_SHAPE ? 0 : thread_x() * (step))
FUNCTION int next_across(int x, int step, int width) { return IS_CPU_SHAPE ? x + step : width; }

/// Visits this thread's share of the multiples of `step` below `width`.
#define FOR_EACH_ACROSS(x, step, width) \
  for (int x = first_across(step); x < (width); x = next_across(x, step, width))

/// Adds to a counter that the whole group uses, and returns what it was.
FUNCTION uint add_in_group(LOCAL uint* counter, uint amount) {
#ifdef CPU_SHAPE
  return (*counter += amount) - amount;
#else
  return atomic_add(counter, amount);
#endif
}

/// Raises a number that the whole group uses to at least `value`.
FUNCTION void raise_in_group(LOCAL int* number, int value) {
#ifdef CPU_SHAPE
  *number = max(*number, value);
#else
  atomic_max(number, value);
#endif
}

/// For words that other groups change at the same time. A load may give an older value.
#ifdef COHERENT_LOADS
FUNCTION uint load_relaxed(GLOBAL uint* word) { return *(volatile GLOBAL uint*)word; }
FUNCTION void store_relaxed(GLOBAL uint* word, uint value) { *(volatile GLOBAL uint*)word = value; }
#else
FUNCTION uint load_relaxed(GLOBAL uint* word) { return atomic_or(word, 0u); }
FUNCTION void store_relaxed(GLOBAL uint* word, uint value) { atomic_xchg(word, value); }
#endif

/// Tells a CPU of an access that it would not foresee. The address need not exist.
FUNCTION void prefetch_byte(GLOBAL const uchar* data, uint offset) {
#if defined(CPU_SHAPE) && defined(__clang__) && (defined(__x86_64__) || defined(__aarch64__))
  __builtin_prefetch((const void*)((size_t)data + offset));
#endif
}

enum { SHUFFLE_THREADS = 32 };

typedef struct {
  float left;
  float right;
} Neighbours;

// Other compilers take too long over such loops, above all where shuffle_neighbours needs two barriers.
#ifdef NVIDIA_PTX
#define UNROLL_ON_NVIDIA(times) PRAGMA(unroll times)
#else
#define UNROLL_ON_NVIDIA(times) KEEP_LOOP
#endif

/// What the threads on either side send to this one; unspecified beyond their row's ends. The whole group,
/// in rows of SHUFFLE_THREADS, calls this. `exchange` has room for two floats from each.
FUNCTION Neighbours shuffle_neighbours(float to_left, float to_right, LOCAL float* exchange) {
  Neighbours from;
#ifdef NVIDIA_PTX
  asm volatile("shfl.sync.up.b32 %0, %1, 1, 0, -1;" : "=f"(from.left) : "f"(to_right));
  asm volatile("shfl.sync.down.b32 %0, %1, 1, 31, -1;" : "=f"(from.right) : "f"(to_left));
#else
  const int me = member_x();
  exchange += 2 * SHUFFLE_THREADS * member_y();
  exchange[me] = to_right;
  exchange[SHUFFLE_THREADS + me] = to_left;
  sync_group();
  from.left = exchange[max(me - 1, 0)];
  from.right = exchange[SHUFFLE_THREADS + min(me + 1, SHUFFLE_THREADS - 1)];
  sync_group();
#endif
  return from;
}

/// `a * b + c`, whose product may or may not be rounded. A device with no such instruction would emulate
/// `fma`.
FUNCTION float multiply_add(float a, float b, float c) {
#if defined(NVIDIA_PTX) || defined(__NV_CL_C_VERSION) || defined(FP_FAST_FMAF)
  return fma(a, b, c);
#else
  return a * b + c;
#endif
}

/// `sum` plus the products of the four bytes of `a` with those of `b`.
FUNCTION uint add_products(uint sum, uint a, uint b) {
#if HAS_DOT_PRODUCTS
  asm("dp4a.u32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(a), "r"(b));
#else
  UNROLL
  for (int shift = 0; shift < 32; shift += 8) sum += (a >> shift & 255) * (b >> shift & 255);
#endif
  return sum;
}

/// `sum` plus the products of the four halves of `a` and `b` with the four bytes of `weights`.
FUNCTION uint add_half_products(uint sum, uint a, uint b, uint weights) {
#if HAS_DOT_PRODUCTS
  asm("dp2a.lo.u32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(a), "r"(weights));
  asm("dp2a.hi.u32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(b), "r"(weights));
  return sum;
#else
  return sum + (a & 0xffff) * (weights & 255) + (a >> 16) * (weights >> 8 & 255) +
         (b & 0xffff) * (weights >> 16 & 255) + (b >> 16) * (weights >> 24);
#endif
}

/// Byte i of the result is byte `selector >> 4i & 7` of the eight in `low` and `high`.
FUNCTION uint pick_bytes(uint low, uint high, uint selector) {
#if defined(__CUDACC__)
  return __byte_perm(low, high, selector);
#elif defined(NVIDIA_PTX)
  uint picked;
  asm("prmt.b32 %0, %1, %2, %3;" : "=r"(picked) : "r"(low), "r"(high), "r"(selector));
  return picked;
#else
  uint picked = 0;
  UNROLL
  for (int i = 0; i < 4; ++i) {
    const uint index = selector >> 4 * i;
    picked |= ((index & 4 ? high : low) >> 8 * (index & 3) & 255) << 8 * i;
  }
  return picked;
#endif
}
