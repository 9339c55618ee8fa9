#include "gpu/device.hpp"

#include <algorithm>

#include "gl/program.hpp"

namespace mote::gpu {

Device::Device(std::unique_ptr<gl::Context> gl, const GpuOptions& options)
    : gl_(std::move(gl)), restores_state_(options.restore_state), staging_(*gl_) {
    GLint64 block_size = 0;
    gl_->GetInteger64v(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, &block_size);
    // Shaders count bytes in 31 bits, and buffers are cleared in whole words.
    const std::size_t bytes =
        std::min({static_cast<std::size_t>(block_size), options.storage_block_size, std::size_t{1} << 30U});
    block_size_ = bytes_in(bytes / sizeof(std::uint32_t));
    GLint groups = 0;
    gl_->GetIntegeri_v(GL_MAX_COMPUTE_WORK_GROUP_COUNT, 0, &groups);
    // No more than keeps the start of the last window within 32 bits.
    most_threads_ = std::min<std::uint32_t>(groups, (1U << 31U) / most_windows / group_size) * group_size;
}

Result<GLuint> Device::program(const std::string& source) {
    if (const auto known = programs_.find(source); known != programs_.end()) return GLuint{known->second};
    auto made = gl::make_program(*gl_, "a particle kernel", {{GL_COMPUTE_SHADER, source}});
    if (!made) return made.error();
    ++counters.shaders_compiled;
    return GLuint{programs_[source] = *std::move(made)};
}

Result<> Device::prepare_utilities() {
    for (std::size_t index = 0; index < utilities_.size(); ++index) {
        if (utilities_[index] != 0) continue;
        const auto made = program(source_of(static_cast<Utility>(index)));
        if (!made) return made.error();
        utilities_[index] = *made;
    }
    return {};
}

Result<> Device::reserve(Storage& storage, std::size_t bytes, Contents contents, std::size_t most) {
    if (bytes <= storage.bytes && storage.bytes != 0) return {};
    if (bytes > most) {
        return Error{"the GPU back end needs a buffer of " + std::to_string(bytes) +
                         " bytes, and this driver allows " + std::to_string(most),
                     Error::Kind::out_of_memory};
    }
    // Growing by half keeps the copies to a constant share of the work.
    constexpr std::size_t least = 4096;
    const std::size_t size = std::min(round_up(std::max({bytes, storage.bytes / 2 * 3, least}), least), most);
    // Where it can, a buffer keeps its name, because the host may have it bound.
    const bool keeps = contents == Contents::kept || contents == Contents::kept_and_zeroed;
    Storage larger{keeps || storage.buffer == 0 ? gl::Buffer(*gl_) : std::exchange(storage, {}).buffer, size};
    gl_->BindBuffer(GL_COPY_WRITE_BUFFER, larger.buffer);
    if (auto made = gl::allocate(*gl_, GL_COPY_WRITE_BUFFER, size, GL_DYNAMIC_COPY); !made) return made;
    if (contents == Contents::zeroed || contents == Contents::kept_and_zeroed) clear(larger, 0, size);
    if (keeps) copy(storage.buffer, 0, larger.buffer, 0, storage.bytes);
    storage = std::move(larger);
    return {};
}

Result<> Device::reserve_words(Storage& storage, std::size_t words, Contents contents) {
    return reserve(storage, bytes_in(words), contents, block_size_);
}

void Device::shrink(Storage& storage, std::size_t bytes) {
    Storage smaller;
    if (bytes != 0 && !reserve(smaller, bytes, Contents::any, storage.bytes)) return;
    copy(storage.buffer, 0, smaller.buffer, 0, bytes);
    storage = std::move(smaller);
}

void Device::clear(const Storage& storage, std::size_t offset, std::size_t bytes) {
    gl_->BindBuffer(GL_COPY_WRITE_BUFFER, storage.buffer);
    gl_->ClearBufferSubData(GL_COPY_WRITE_BUFFER, GL_R32UI, static_cast<GLintptr>(offset),
                            static_cast<GLsizeiptr>(bytes), GL_RED_INTEGER, GL_UNSIGNED_INT, nullptr);
    in_use_ = true;
}

void Device::copy(GLuint from, std::size_t from_offset, GLuint to, std::size_t to_offset, std::size_t bytes) {
    if (bytes == 0) return;
    gl_->BindBuffer(GL_COPY_READ_BUFFER, from);
    gl_->BindBuffer(GL_COPY_WRITE_BUFFER, to);
    gl_->CopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, static_cast<GLintptr>(from_offset),
                           static_cast<GLintptr>(to_offset), static_cast<GLsizeiptr>(bytes));
    in_use_ = true;
}

Result<GLuint> Device::stage(Words words) {
    // New storage each time, so that the driver need not wait for the copies out of the old.
    gl_->BindBuffer(GL_COPY_READ_BUFFER, staging_);
    const auto made =
        gl::allocate(*gl_, GL_COPY_READ_BUFFER, words.size_bytes(), GL_STREAM_DRAW, words.data());
    return made ? Result<GLuint>(staging_) : made.error();
}

void Device::read(GLuint buffer, std::size_t offset, std::span<std::byte> bytes) {
    if (bytes.empty()) return;
    gl_->BindBuffer(GL_COPY_READ_BUFFER, buffer);
    gl_->GetBufferSubData(GL_COPY_READ_BUFFER, static_cast<GLintptr>(offset),
                          static_cast<GLsizeiptr>(bytes.size()), bytes.data());
}

void Device::bind(GLuint binding, const Storage& storage, std::size_t offset, std::size_t most) {
    gl_->BindBufferRange(GL_SHADER_STORAGE_BUFFER, binding, storage.buffer, static_cast<GLintptr>(offset),
                         static_cast<GLsizeiptr>(std::min({storage.bytes - offset, most, block_size_})));
}

void Device::begin_dispatch(GLuint program, Words arguments) {
    // OpenGL lets a shader overwrite what earlier commands have yet to read.
    if (std::exchange(in_use_, false)) gl_->MemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
    gl_->UseProgram(program);
    gl_->Uniform1uiv(0, static_cast<GLsizei>(arguments.size()), arguments.data());
}

void Device::finish_dispatch() {
    ++counters.dispatches;
    gl_->MemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT | GL_COMMAND_BARRIER_BIT | GL_BUFFER_UPDATE_BARRIER_BIT);
}

void Device::dispatch(GLuint program, Words arguments, const Storage& commands, std::size_t offset) {
    begin_dispatch(program, arguments);
    gl_->BindBuffer(GL_DISPATCH_INDIRECT_BUFFER, commands.buffer);
    gl_->DispatchComputeIndirect(static_cast<GLintptr>(offset));
    finish_dispatch();
}

void Device::dispatch(GLuint program, Words arguments, std::uint32_t groups) {
    begin_dispatch(program, arguments);
    gl_->DispatchCompute(groups, 1, 1);
    finish_dispatch();
}

void Device::run(Utility which, std::initializer_list<std::uint32_t> arguments, std::size_t items) {
    const std::size_t groups =
        std::clamp<std::size_t>(round_up(items, group_size) / group_size, 1, most_looping_groups);
    dispatch(utilities_[static_cast<std::size_t>(which)], arguments, static_cast<std::uint32_t>(groups));
}

}  // namespace mote::gpu
