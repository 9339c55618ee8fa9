#pragma once

#include <array>
#include <initializer_list>
#include <optional>
#include <span>
#include <unordered_map>

#include <mote/gpu.hpp>

#include "gl/objects.hpp"
#include "gl/state.hpp"
#include "gpu/layout.hpp"
#include "gpu/shaders.hpp"

namespace mote::gpu {

struct Storage {
    gl::Buffer buffer;
    std::size_t bytes = 0;
};

/// An OpenGL context, as a place to run compute shaders. Calls that reach OpenGL go inside `visit`.
class Device {
public:
    using Words = std::span<const std::uint32_t>;

    Device(std::unique_ptr<gl::Context> gl, const GpuOptions& options);

    gl::Context& gl() const { return *gl_; }
    /// Bytes that one binding may cover.
    std::size_t block_size() const { return block_size_; }
    /// Threads that one dispatch may have.
    std::uint32_t most_threads() const { return most_threads_; }

    /// Runs `work` with the host's state saved, unless the context has been abandoned.
    template <class Work>
    Result<> visit(Work work) {
        if (gl_->abandoned()) return Error{"the OpenGL context was lost", Error::Kind::unsupported};
        std::optional<gl::SavedComputeState> saved;
        if (restores_state_) saved.emplace(*gl_);
        in_use_ = true;  // By the host's draws.
        return work();
    }

    /// Compiles a source the first time that it is seen.
    Result<GLuint> program(const std::string& source);
    /// Compiles the utilities, which `run` needs.
    Result<> prepare_utilities();

    /// Of a buffer that has had to grow.
    enum class Contents { any, zeroed, kept, kept_and_zeroed };
    /// Makes sure of at least `bytes`, and of at most `most`. On failure, contents that are to be kept are.
    Result<> reserve(Storage& storage, std::size_t bytes, Contents contents, std::size_t most);
    Result<> reserve_words(Storage& storage, std::size_t words, Contents contents = Contents::any);
    /// Keeps the first `bytes` alone, unless there is no memory for the copy.
    void shrink(Storage& storage, std::size_t bytes);
    void clear(const Storage& storage, std::size_t offset, std::size_t bytes);
    void copy(GLuint from, std::size_t from_offset, GLuint to, std::size_t to_offset, std::size_t bytes);
    /// Puts words in a buffer that the GPU is not using, and returns it for `copy`.
    Result<GLuint> stage(Words words);
    /// Waits for the commands that write those bytes, if they have not finished.
    void read(GLuint buffer, std::size_t offset, std::span<std::byte> bytes);

    /// Binds from `offset` to the end of the storage, or as much as a block may hold.
    void bind(GLuint binding, const Storage& storage, std::size_t offset = 0,
              std::size_t most = ~std::size_t{0});

    // Each dispatch waits for all that came before it, and whatever comes next sees its writes.
    void dispatch(GLuint program, Words arguments, std::uint32_t groups);
    /// Takes its size from a DispatchCommand in `commands`.
    void dispatch(GLuint program, Words arguments, const Storage& commands, std::size_t offset);
    /// For a utility that loops over up to `items` things.
    void run(Utility which, std::initializer_list<std::uint32_t> arguments, std::size_t items = 1);

    /// A word that is neither 0 nor a slot, and that has not been given out for 2^31 calls.
    std::uint32_t stamp() { return ++stamps_ | 0x80000000U; }

    GpuCounters counters;

private:
    void begin_dispatch(GLuint program, Words arguments);
    void finish_dispatch();

    std::unique_ptr<gl::Context> gl_;
    bool restores_state_;
    std::size_t block_size_;
    std::uint32_t most_threads_;
    std::unordered_map<std::string, gl::Program> programs_;
    std::array<GLuint, static_cast<std::size_t>(Utility::count)> utilities_{};
    gl::Buffer staging_;
    std::uint32_t stamps_ = 0;
    bool in_use_ = false;  ///< Since the last barrier, a copy, a clear or a draw may have used the buffers.
};

/// Work groups that a utility's loop is spread over: enough to fill any GPU.
constexpr std::uint32_t most_looping_groups = 512;

constexpr std::size_t bytes_in(std::size_t words) {
    return words * sizeof(std::uint32_t);
}

constexpr std::size_t round_up(std::size_t count, std::size_t multiple) {
    return (count + multiple - 1) / multiple * multiple;
}

}  // namespace mote::gpu
