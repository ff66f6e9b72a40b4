#pragma once

#include "Engine/Gpu/Descriptors.h"

#include <optional>

namespace Engine::Glsl {

/// Submit sets these where a shader has them.
constexpr std::string_view TransformName = "u_Transform", ViewProjectionName = "u_ViewProjection";

/// A scalar, vector or matrix. Bools and unsigned integers are set as ints.
struct ValueType
{
	bool Integer = false;
	uint8_t Rows = 1, Columns = 1;

	bool operator==(const ValueType&) const = default;
};

/// One `uniform` declaration, or one member of a push-constant block. They all share one std140 block.
struct LooseUniform
{
	std::string Name, Type;
	uint32_t Offset = 0, Size = 0, Alignment = 0;

	/// See Sampler::LayerUniform.
	bool IsLayer() const { return Name.empty(); }
};

/// What a setter can name: a whole loose uniform, or a part of a struct such as "lights[2].color".
struct UniformValue
{
	std::string Name;
	ValueType Type;
	/// Index of the LooseUniform that holds it.
	uint32_t Owner = 0;
	uint32_t Offset = 0;
	/// 0 if it is not an array.
	uint32_t ArrayLength = 0;
};

/// One sampler or image. Each element of an array is one, named "name[i]".
struct Sampler
{
	std::string Name;
	uint32_t InitialSlot = 0;
	NumberKind Kind = NumberKind::Float;
	Gpu::TextureShape Shape = Gpu::TextureShape::Flat;
	bool Shadow = false;
	bool Multisampled = false, IsImage = false;
	/// Of an image. It is Automatic for one that names none.
	ImageFormat Format = ImageFormat::Automatic;
	bool IsWritten = false;
	/// Its place among the program's textures or images, unless no stage uses it.
	std::optional<uint32_t> Unit;
	/// Whether all that the code does with it can be done with a layer of an array.
	bool FitsLayers = true;
	/// If so, the hidden float uniform that names the layer. While that is per-object, it reads an array.
	std::optional<uint32_t> LayerUniform;
};

struct UniformBlock
{
	std::string Name;
	/// The user's binding number.
	uint32_t Binding = 0;
	uint32_t Size = 0;
};

struct StorageBlock
{
	std::string Name;
	/// The user's binding number.
	uint32_t Binding = 0;
	/// With one element in an array that has no length.
	uint32_t Size = 0;
	bool IsWritten = false;
};

struct VertexInput
{
	std::string Name, Type;
	uint32_t Location = 0, LocationCount = 1;
	/// Whether the user wrote the location.
	bool Explicit = false;
	NumberKind Kind = NumberKind::Float;
};

/// Proof that gl_Position is a camera times a model matrix times an input, with 0 for z and 1 for w where that stops.
struct PositionSource
{
	uint32_t Location = 0;
	uint32_t Components = 3;
	/// Indices of uniforms. The camera is the product of its own, which are applied in this order.
	uint32_t Model = 0;
	std::vector<uint32_t> Camera;
};

/// What a shader takes and gives.
struct ShaderInterface
{
	/// The samplers' hidden ones come last, and lie past the end of the block.
	std::vector<LooseUniform> Uniforms;
	std::vector<UniformValue> Values;
	/// The block of loose uniforms as their initialisers leave it.
	std::vector<std::byte> InitialValues;
	/// Instance names of push-constant blocks, each with its dot. A setter may put one before a name.
	std::vector<std::string> Prefixes;
	std::vector<Sampler> Samplers;
	uint32_t TextureUnits = 0, ImageUnits = 0;
	/// Bound from 1 up, after the loose uniforms.
	std::vector<UniformBlock> Blocks;
	/// Bound from 1 up, after the records.
	std::vector<StorageBlock> StorageBlocks;
	std::vector<VertexInput> Inputs;
	std::array<std::optional<NumberKind>, Gpu::MaxColorAttachments> Outputs;
	uint32_t VaryingLocations = 0, ClipDistances = 0;
	Gpu::Features Features;
	bool WritesStorage = false, WritesLayer = false, HasSecondSource = false;

	// Each of these is 0 without its stage.
	/// How many vertices the control stage puts out for a patch.
	uint32_t PatchSize = 0;
	/// How many vertices the geometry stage takes, and how many vertices and components it may emit.
	uint32_t GeometryInput = 0, GeometryVertices = 0, GeometryComponents = 0;
	std::array<uint32_t, 3> GroupSize{};
	uint32_t SharedBytes = 0;

	bool IsCompute() const { return GroupSize[0] > 0; }
	/// Whether several objects may be one draw.
	bool CanMerge = false;

	std::optional<PositionSource> Position;
	/// Sharing a buffer changes how vertices are numbered, and repeating a mesh how primitives are.
	bool ReadsVertexIndex = false, ReadsPrimitiveIndex = false;
};

}
