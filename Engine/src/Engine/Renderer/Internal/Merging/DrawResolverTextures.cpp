// The DrawResolver's part that gives samplers and images their textures.
#include "Engine/Core/Error.h"
#include "Engine/Core/Log.h"
#include "Engine/Renderer/Internal/PixelConversion.h"
#include "Engine/Renderer/Internal/RenderContext.h"
#include "Engine/Renderer/LayeredTextures.h"

namespace Engine {

static Ref<Texture> MakeBlank(ImageFormat format, Gpu::TextureShape shape)
{
	const TextureSpecification specification{.Format = format};
	switch (shape)
	{
	case Gpu::TextureShape::Cube: return TextureCube::Create(specification);
	case Gpu::TextureShape::Array: return TextureArray::Create(specification, 1);
	case Gpu::TextureShape::CubeArray: return TextureCubeArray::Create(specification, 1);
	case Gpu::TextureShape::Volume: return Texture3D::Create(specification, 1);
	default: return Texture2D::Create(specification);
	}
}

const Texture& DrawResolver::GetBlank(const Glsl::Sampler& sampler)
{
	const ImageFormat format =
	    sampler.Shadow ? ImageFormat::Depth
	                   : std::array{ImageFormat::R8, ImageFormat::R32I, ImageFormat::R32UI}.at(size_t(sampler.Kind));
	if (sampler.Multisampled)
	{
		Ref<Framebuffer>& owner = m_BlankSamples[format];
		if (!owner)
			owner = Framebuffer::Create({1, 1, {format}, 4});
		return *owner->GetColorAttachment();
	}
	Ref<Texture>& blank = m_Blanks[{format, sampler.Shape}];
	if (!blank)
		blank = MakeBlank(format, sampler.Shape);
	blank->LeaveFamily(); // An empty unit reads layer 0.
	blank->Use(m_Context.GetRecorder());
	return *blank;
}

static bool ReadsStencil(const Glsl::Sampler& sampler, ImageFormat format)
{
	return format == ImageFormat::DepthStencil && sampler.Kind == NumberKind::UInt;
}

std::string DrawResolver::FindMisfit(const Shader& shader, const Glsl::Sampler& sampler, const Texture& texture,
                                     const TexturePart& part) const
{
	using enum Gpu::TextureShape;
	const ImageFormat format = GetStoredFormat(texture.GetSpecification().Format);
	if (texture.m_RenderTarget && !shader.m_Program->GetInterface().IsCompute() &&
	    m_Context.GetTarget().DrawsTo(texture, part))
		return fmt::format(
		    "'{}' reads a texture of the Framebuffer being drawn to. Unbind the Framebuffer, or bind another texture.",
		    sampler.Name);
	if (part.Layer && texture.m_Shape == Volume)
		return fmt::format("'{}' cannot be given one slice of a Texture3D. Give it the whole.", sampler.Name);

	const bool kindFits = Gpu::GetInfo(format).Kind == sampler.Kind || ReadsStencil(sampler, format);
	if ((part.Layer ? Flat : texture.m_Shape) != sampler.Shape || !kindFits || (sampler.Shadow && !IsDepth(format)))
		return fmt::format("the type of {} '{}' does not fit its {} {}", sampler.IsImage ? "image" : "sampler",
		                   sampler.Name, Gpu::GetInfo(texture.GetSpecification().Format).Name,
		                   part.Layer
		                       ? "layer"
		                       : std::array{"texture", "cube map", "array", "array of cube maps", "3D texture"}.at(
		                             size_t(texture.m_Shape)));
	if (sampler.Format != ImageFormat::Automatic && sampler.Format != format)
		return fmt::format("image '{}' is declared as {}, but its texture is {}. Make the formats agree.", sampler.Name,
		                   Gpu::GetInfo(sampler.Format).Name, Gpu::GetInfo(format).Name);
	if (sampler.Multisampled &&
	    (!texture.m_Owner || texture.m_Owner->GetFormats(m_Context.GetDeviceInfo()).Samples == 1))
		return fmt::format("'{}' reads samples, but its texture is no attachment of a multisampled Framebuffer",
		                   sampler.Name);
	return {};
}

std::pair<const Texture*, TexturePart> DrawResolver::ChooseTexture(const Shader& shader,
                                                                   const UniformStore::TextureUnit& unit)
{
	const Glsl::Sampler& sampler = *unit.Declared;
	// An array usually has elements that a draw never reads, whatever their slots hold.
	const bool inArray = sampler.Name.ends_with(']');
	if (const Texture* texture = FindTexture(unit))
	{
		const std::string misfit = FindMisfit(shader, sampler, *texture, unit.State->Part);
		if (misfit.empty())
			return {texture, unit.State->Part};
		if (!inArray)
			throw Error(misfit);
	}
	else if (!inArray && !std::exchange(unit.State->WarnedEmpty, true))
		ENGINE_WARN("Shader '{}': sampler '{}' reads slot {}, which is empty, so it sees black. Bind a texture "
		            "there, and keep its Ref.",
		            shader.GetName(), sampler.Name, unit.State->Slot);
	return {&GetBlank(sampler), {}};
}

Gpu::SamplerDesc DrawResolver::DescribeSampler(const Shader& shader, const Glsl::Sampler& sampler,
                                               const Texture& texture, const TexturePart& part) const
{
	using enum Gpu::TextureShape;
	const TextureSpecification& settings = texture.GetSpecification();
	Gpu::SamplerDesc desc{settings.MinFilter, settings.MagFilter, settings.GetWraps(), sampler.Shadow,
	                      settings.GenerateMips && !shader.m_Sampling.SkipsMipmaps && !part.Level};
	if (shader.m_Sampling.Wrap)
		desc.Wrap.fill(*shader.m_Sampling.Wrap);
	if (sampler.Shape == Cube || sampler.Shape == CubeArray)
		desc.Wrap.fill(TextureWrap::ClampToEdge);
	if (sampler.Shape != Volume)
		desc.Wrap[2] = desc.Wrap[0];
	// Not every Vulkan driver can filter depth, so neither backend does.
	if (sampler.Kind != NumberKind::Float || sampler.Multisampled || (IsDepth(settings.Format) && !sampler.Shadow))
		desc.MinFilter = desc.MagFilter = TextureFilter::Nearest;
	if (sampler.Kind != NumberKind::Float)
		std::ranges::replace(desc.Wrap, TextureWrap::ClampToBorder, TextureWrap::ClampToEdge);

	const Gpu::DeviceInfo& device = m_Context.GetDeviceInfo();
	if (std::ranges::count(desc.Wrap, TextureWrap::ClampToBorder) > 0)
	{
		desc.Border = std::bit_cast<std::array<uint32_t, 4>>(settings.BorderColor);
		if (std::ranges::count(Gpu::PlainBorders, desc.Border) == 0)
			device.Require(GpuFeature::BorderColors, "a texture");
	}
	if (desc.Mipmaps && desc.MinFilter == TextureFilter::Linear)
	{
		// Some GPUs would smooth enlarged pixel art along with it.
		const bool byDefault = !device.Software && desc.MagFilter == TextureFilter::Linear &&
		                       (sampler.Shape == Flat || sampler.Shape == Array);
		constexpr uint32_t usual = 8;
		desc.Anisotropy = uint8_t(
		    std::clamp(settings.Anisotropy == 0 && byDefault ? usual : settings.Anisotropy, 1u, device.MaxAnisotropy));
	}
	return desc;
}

/// A layer that the user chose is an array of one.
static void ShowWholeArray(Gpu::TextureView& view, const UniformStore::TextureUnit& unit)
{
	view.Shape = Gpu::TextureShape::Array;
	if (!unit.State->Part.Layer)
		view.Layer = view.Layers = 0;
}

Gpu::TextureBinding DrawResolver::DescribeBinding(const Shader& shader, const UniformStore::TextureUnit& unit,
                                                  bool merged)
{
	CommandRecorder& recorder = m_Context.GetRecorder();
	const Glsl::Sampler& sampler = *unit.Declared;
	const auto [texture, part] = ChooseTexture(shader, unit);
	if (part != TexturePart())
		texture->CheckPart(part); // It may have been loaded again, in another size.
	if (part.Level != 0u)
		texture->RefreshMips(recorder);
	Gpu::TextureView view = texture->GetView(part);
	view.Stencil = ReadsStencil(sampler, texture->GetSpecification().Format);
	if (sampler.Multisampled)
		view.Texture = texture->m_Owner->UseSamples(recorder, *texture);
	if (merged && unit.IsPerObject)
		ShowWholeArray(view, unit);
	return {view, DescribeSampler(shader, sampler, *texture, part)};
}

Gpu::Range DrawResolver::AddTextures(const Shader& shader, bool merged)
{
	CommandRecorder& recorder = m_Context.GetRecorder();
	const Gpu::Range range{uint32_t(recorder.List.Textures.size()), uint32_t(shader.m_Uniforms->Units.size())};
	for (UniformStore::TextureUnit& unit : shader.m_Uniforms->Units)
	{
		// Draws that cannot merge mostly read what the one before did. Whether a texture that the GPU writes may be
		// read also depends on the target.
		const Texture* texture = FindTexture(unit);
		std::optional<UniformStore::BindingCause> cause;
		if (texture && !texture->m_RenderTarget && !texture->m_HasStaleMips && unit.State->Part == TexturePart())
			cause = {recorder.GetPassNumber(), texture->m_Version, texture->m_ID, texture->m_Seat.Handle,
			         merged && unit.IsPerObject};
		if (!cause || cause != unit.LastCause)
		{
			unit.LastBinding = DescribeBinding(shader, unit, merged);
			unit.LastCause = cause;
		}
		recorder.List.Textures.push_back(unit.LastBinding);
	}
	return range;
}

Gpu::Range DrawResolver::AddImages(const Shader& shader) const
{
	CommandRecorder& recorder = m_Context.GetRecorder();
	const Gpu::Range range{uint32_t(recorder.List.Textures.size()), uint32_t(shader.m_Uniforms->ImageUnits.size())};
	std::vector<std::pair<const Texture*, uint32_t>> written;
	for (const UniformStore::TextureUnit& unit : shader.m_Uniforms->ImageUnits)
	{
		const UniformStore::SamplerState& state = *unit.State;
		auto [texture, part] =
		    state.Direct ? std::pair(state.Direct.get(), state.Part) : m_Context.Bound.Images[size_t(state.Slot)];
		if (!texture)
			throw Error("image '{0}' uses slot {1}, which is empty. Call BindImage({1}) on a texture and keep its Ref, "
			            "or use SetTexture.",
			            unit.Declared->Name, state.Slot);
		const uint32_t level = part.Level.value_or(0);
		part.Level = level;
		texture->CheckPart(part);
		if (const std::string misfit = FindMisfit(shader, *unit.Declared, *texture, part); !misfit.empty())
			throw Error(misfit);
		texture->Use(recorder);
		if (level > 0)
			texture->RefreshMips(recorder);
		if (unit.Declared->IsWritten)
			written.emplace_back(texture, level);
		recorder.List.Textures.push_back({texture->GetView(part)});
	}
	// Level 0 last: where one shader writes several levels, they are the user's own.
	std::ranges::sort(written, std::greater(), &std::pair<const Texture*, uint32_t>::second);
	for (const auto& [texture, level] : written)
		texture->BeforeGpuWrite(recorder, level);
	return range;
}

void DrawResolver::BindArrays(Gpu::Draw& draw, const UniformStore& uniforms) const
{
	// Draws that are recorded already keep the old bindings.
	std::vector<Gpu::TextureBinding>& bindings = m_Context.GetRecorder().List.Textures;
	uint32_t old = std::exchange(draw.Textures.First, uint32_t(bindings.size()));
	for (const UniformStore::TextureUnit& unit : uniforms.Units)
	{
		Gpu::TextureBinding binding = bindings[old++];
		if (unit.IsPerObject)
			ShowWholeArray(binding.View, unit);
		bindings.push_back(binding);
	}
}

}
