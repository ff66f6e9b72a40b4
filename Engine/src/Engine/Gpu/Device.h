#pragma once

#include "Engine/Core/Backend.h"
#include "Engine/Core/Error.h"
#include "Engine/Core/System/NativeSurface.h"
#include "Engine/Gpu/CommandList.h"

#include <cctype>
#include <exception>

namespace Engine::Gpu {

/// The CPU records one frame while the GPU draws the one before.
constexpr uint32_t FramesInFlight = 2;

struct DeviceDesc
{
	/// Null when headless. It outlives the device.
	NativeSurface* Surface = nullptr;
	/// Logs each complaint of the driver or the validation layer as an error.
	bool Validate = false;
	/// Part of the name of the GPU to use. If it is empty, the fastest that works is.
	std::string Gpu;
	/// What Present will probably be given.
	bool VSync = false;
};

/// Whether `part` is in a GPU's name, in any case.
inline bool MatchesName(std::string_view name, std::string_view part)
{
	const auto same = [](unsigned char a, unsigned char b) { return std::tolower(a) == std::tolower(b); };
	return part.empty() || std::search(name.begin(), name.end(), part.begin(), part.end(), same) != name.end();
}

inline Error NoSuchGpu(std::string_view part, const std::vector<std::string>& names)
{
	return {"no GPU that it offers has '{}' in its name. It offers: {}", part, fmt::join(names, "; ")};
}

struct DeviceInfo
{
	Backend Api = Backend::OpenGL;
	std::string Name;
	bool Software = false;
	bool WantsGlsl = false;
	uint32_t MaxTextureSize = 0, MaxTextureLayers = 0, MaxVolumeSize = 0, MaxAnisotropy = 1;
	/// How many Draw::Commands a draw may have. It is 1 on a device that cannot read them from a buffer.
	uint32_t MaxDrawCommands = 1;
	uint32_t TextureSlots = 0, ColorAttachments = 0, UniformBlockBytes = 0, StorageBlocks = 0, ImageUnits = 0;
	/// Along each axis: how many groups a dispatch may have, and how large each may be.
	std::array<uint32_t, 3> MaxGroups{}, MaxGroupSize{};
	uint32_t MaxGroupInvocations = 0, SharedBytes = 0;
	/// What a geometry stage may emit, in vertices and in their components together.
	uint32_t GeometryVertices = 0, GeometryComponents = 0;
	/// Of a shader's own varyings.
	uint32_t VaryingLocations = 0;
	Gpu::Features Features;
	/// The supported sample counts, each a power of two, or-ed together.
	uint32_t SampleCounts = 1, IntegerSampleCounts = 1;
	/// How long the GPU took over the last finished frame that was measured.
	float GpuMilliseconds = 0.0f;

	/// Throws Error, which starts with `user`, if it lacks the feature.
	void Require(GpuFeature feature, std::string_view user) const
	{
		if (!Features[size_t(feature)])
			throw Error("{} uses {}, which this GPU lacks. Ask Renderer::Supports first.", user, GetName(feature));
	}
};

/// `action` is what was being done, such as "making a texture".
inline Error OutOfMemory(const char* action)
{
	return {"The GPU ran out of memory while {}. Use fewer or smaller textures and meshes.", action};
}

inline Error DeviceLost(const char* action)
{
	return {"The GPU was reset or removed while {}. Start the app again.", action};
}

using AnyHandle = std::variant<BufferHandle, TextureHandle, ProgramHandle, PipelineHandle>;

/// All that a backend implements. It only translates: the renderer has checked everything that it is given.
/// Clip depth runs from 0 to 1, and row 0 of a texture is the bottom of its picture. Failures throw Error.
/// A failure to create something does no harm. Any other loses work that later work builds on, so it is final.
class Device : Pinned
{
public:
	virtual ~Device() = default;

	const DeviceInfo& GetInfo() const { return m_Info; }
	/// Whether a final failure has been thrown. Each later call that needs the GPU throws it again.
	bool HasFailed() const { return m_Failure != nullptr; }

	virtual Buffer CreateBuffer(size_t bytes, BufferMemory memory) = 0;
	/// Its contents are undefined until uploaded or cleared.
	virtual TextureHandle CreateTexture(const TextureDesc& desc) = 0;
	virtual ProgramHandle CreateProgram(const ProgramDesc& desc) = 0;
	virtual PipelineHandle CreatePipeline(const PipelineDesc& desc) = 0;
	/// The handle ends now; the object lasts until the GPU is done with it.
	virtual void Destroy(AnyHandle handle) = 0;

	/// It may take the list's contents. A failure may be thrown by a later call instead.
	virtual void Execute(CommandList& list) = 0;
	/// Waits for all executed work, then copies from one level of the view's layers, each with its bottom row first.
	virtual void ReadPixels(const TextureView& view, Rect area, std::span<std::byte> pixels) = 0;
	/// The same, from a buffer.
	virtual void ReadBuffer(BufferHandle buffer, size_t offset, std::span<std::byte> bytes) = 0;
	/// Shows an RGBA8 texture, if there is a window, and ends the frame. It returns once the frame before this one
	/// has finished, so that frame's mapped memory is free again. With vsync, it also waits until the window is ready
	/// for the next, so that input is read as late as it can be.
	virtual void Present(TextureHandle picture, bool vsync) = 0;
	virtual void WaitIdle() = 0;

protected:
	/// Runs work whose failure is final.
	template<typename Work>
	void RunVital(const Work& work)
	{
		if (m_Failure)
			std::rethrow_exception(m_Failure);
		try
		{
			work();
		}
		catch (...)
		{
			m_Failure = std::current_exception();
			throw;
		}
	}

	DeviceInfo m_Info;

private:
	std::exception_ptr m_Failure;
};

}
