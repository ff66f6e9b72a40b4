#include "Engine/Core/Error.h"
#include "Engine/Models/Internal/Import.h"

#include <assimp/GltfMaterial.h>
#include <assimp/scene.h>

#include <charconv>
#include <map>

namespace Engine::Import {
namespace {

/// Reads a material's list of properties, which needs no call into assimp.
class Properties
{
public:
	explicit Properties(const aiMaterial& material) : m_All(material.mProperties, material.mNumProperties) {}

	std::string_view Find(std::string_view key, unsigned type, unsigned index) const
	{
		for (const aiMaterialProperty* property : m_All)
			if (property->mKey.C_Str() == key && property->mSemantic == type && property->mIndex == index)
				return {property->mData, property->mDataLength};
		return {};
	}

	/// A shorter property, such as a colour without alpha, keeps the rest of `value`.
	template<typename T>
	T Get(std::string_view key, unsigned type, unsigned index, T value) const
	{
		if (const std::string_view bytes = Find(key, type, index); !bytes.empty())
			std::memcpy(static_cast<void*>(&value), bytes.data(), std::min(bytes.size(), sizeof value));
		return value;
	}

	/// Text is stored as a 32-bit length, the characters and a zero.
	std::string GetText(std::string_view key, unsigned type, unsigned index) const
	{
		const std::string_view bytes = Find(key, type, index);
		return std::string(bytes.size() > 4 ? bytes.substr(4, bytes.size() - 5) : "");
	}

private:
	std::span<const aiMaterialProperty* const> m_All;
};

void ReadGltfValues(const Properties& properties, StandardMaterial& values)
{
	values.Metallic = properties.Get(AI_MATKEY_METALLIC_FACTOR, 1.0f);
	values.Roughness = properties.Get(AI_MATKEY_ROUGHNESS_FACTOR, 1.0f);
	if (!properties.Find(AI_MATKEY_GLOSSINESS_FACTOR).empty()) // The older specular-glossiness model.
	{
		values.Metallic = 0.0f;
		constexpr float usualTexel = 0.4f; // Its map is not read.
		values.Roughness =
		    1.0f - properties.Get(AI_MATKEY_GLOSSINESS_FACTOR, 0.0f) *
		               (properties.Find(AI_MATKEY_TEXTURE(aiTextureType_SPECULAR, 0)).empty() ? 1.0f : usualTexel);
	}
	values.NormalScale = properties.Get(AI_MATKEY_GLTF_TEXTURE_SCALE(aiTextureType_NORMALS, 0), 1.0f);
	// Which key has it depends on assimp's version.
	values.OcclusionStrength = properties.Get(AI_MATKEY_GLTF_TEXTURE_STRENGTH(aiTextureType_LIGHTMAP, 0),
	                                          properties.Get("$tex.file.strength", aiTextureType_LIGHTMAP, 0, 1.0f));
	const std::string mode = properties.GetText(AI_MATKEY_GLTF_ALPHAMODE);
	values.Alpha = mode == "MASK" ? AlphaMode::Mask : mode == "BLEND" ? AlphaMode::Blend : AlphaMode::Opaque;
	values.AlphaCutoff = properties.Get(AI_MATKEY_GLTF_ALPHACUTOFF, 0.5f);
	values.DoubleSided = properties.Get(AI_MATKEY_TWOSIDED, 0) != 0;
	values.Unlit = properties.Get(AI_MATKEY_SHADING_MODEL, 0) == aiShadingMode_Unlit;
}

void ReadObjValues(const Properties& properties, StandardMaterial& values)
{
	// Blender writes a roughness r as the exponent 1000 * (1 - r)².
	const float exponent = properties.Get(AI_MATKEY_SHININESS, 0.0f),
	            roughness = properties.Get(AI_MATKEY_ROUGHNESS_FACTOR, 0.0f);
	values.Roughness = roughness > 0.0f ? roughness : 1.0f - std::sqrt(glm::clamp(exponent / 1000.0f, 0.0f, 1.0f));
	values.Metallic = properties.Get(AI_MATKEY_METALLIC_FACTOR, 0.0f);
	// Some programs write "Tr 1" for opaque, and nobody exports what cannot be seen.
	const float opacity = properties.Get(AI_MATKEY_OPACITY, 1.0f);
	values.BaseColor.a = opacity > 0.0f ? opacity : 1.0f;
	values.Alpha = values.BaseColor.a < 1.0f ? AlphaMode::Blend : AlphaMode::Opaque;
	values.DoubleSided = true;
}

/// Takes assimp's version of KHR_texture_transform back to the file's, which has v running down.
Mapping ReadGltfMapping(const Properties& properties, aiTextureType type)
{
	Mapping mapping{properties.Get(AI_MATKEY_UVWSRC(type, 0), 0u)};
	if (properties.Find(AI_MATKEY_UVTRANSFORM(type, 0)).empty())
		return mapping;
	const aiUVTransform stored = properties.Get(AI_MATKEY_UVTRANSFORM(type, 0), aiUVTransform());
	const float cosine = std::cos(stored.mRotation), sine = -std::sin(stored.mRotation);
	const glm::vec2 scale(stored.mScaling.x, stored.mScaling.y);
	const glm::vec2 offset(stored.mTranslation.x - 0.5f * scale.x * (sine - cosine + 1.0f),
	                       0.5f * scale.y * (sine + cosine - 1.0f) + 1.0f - scale.y - stored.mTranslation.y);
	const glm::mat3 flip(1, 0, 0, 0, -1, 0, 0, 1, 1);
	mapping.Matrix = flip *
	                 glm::mat3(glm::vec3(cosine, -sine, 0.0f) * scale.x, glm::vec3(sine, cosine, 0.0f) * scale.y,
	                           glm::vec3(offset, 1.0f)) *
	                 flip;
	return mapping;
}

TextureSpecification ReadSampling(const Properties& properties, aiTextureType type, bool isColor)
{
	constexpr int nearest = 9728, linear = 9729, nearestMipmapNearest = 9984,
	              nearestMipmapLinear = 9986; // glTF's codes.
	const int minFilter = properties.Get(AI_MATKEY_GLTF_MAPPINGFILTER_MIN(type, 0), 0);
	const auto toFilter = [&](int code) {
		return code == nearest || code == nearestMipmapNearest || code == nearestMipmapLinear ? TextureFilter::Nearest
		                                                                                      : TextureFilter::Linear;
	};
	const auto toWrap = [](int mode) {
		return mode == aiTextureMapMode_Clamp    ? TextureWrap::ClampToEdge
		       : mode == aiTextureMapMode_Mirror ? TextureWrap::MirroredRepeat
		                                         : TextureWrap::Repeat;
	};
	const TextureWrap u = toWrap(properties.Get(AI_MATKEY_MAPPINGMODE_U(type, 0), 0)),
	                  v = toWrap(properties.Get(AI_MATKEY_MAPPINGMODE_V(type, 0), 0));
	return {.Format = isColor ? ImageFormat::SRGBA8 : ImageFormat::RGBA8,
	        .GenerateMips = minFilter != nearest && minFilter != linear,
	        .MinFilter = toFilter(minFilter),
	        .MagFilter = toFilter(properties.Get(AI_MATKEY_GLTF_MAPPINGFILTER_MAG(type, 0), 0)),
	        .Wrap = u,
	        .WrapV = u == v ? std::nullopt : std::optional(v)};
}

class MaterialReader
{
public:
	MaterialReader(const aiScene& scene, const Source& source, ModelData& model)
	    : m_Scene(scene), m_Source(source), m_Model(model)
	{
	}

	Material Read(const Properties& properties)
	{
		Material material{properties.GetText(AI_MATKEY_NAME)};
		StandardMaterial& values = material.Values;
		const glm::vec4 color = properties.Get(AI_MATKEY_COLOR_DIFFUSE, glm::vec4(1.0f));
		values.BaseColor = {ToSRGB(color), color.a};
		values.Emissive = ToSRGB(properties.Get(AI_MATKEY_COLOR_EMISSIVE, glm::vec3(0.0f)));
		material.IsDefault = material.Name == AI_DEFAULT_MATERIAL_NAME;
		if (const Source::GltfMaterial* original = FindNumbered(m_Source.GltfMaterials, material.Name))
		{
			material.Name = original->Name;
			values.EmissiveStrength = original->EmissiveStrength;
		}
		m_Source.IsGltf ? ReadGltfValues(properties, values) : ReadObjValues(properties, values);

		std::array types = {aiTextureType_DIFFUSE, aiTextureType_UNKNOWN, aiTextureType_NORMALS, aiTextureType_LIGHTMAP,
		                    aiTextureType_EMISSIVE};
		if (m_Source.IsGltf && properties.Find(AI_MATKEY_TEXTURE(aiTextureType_UNKNOWN, 0)).empty())
			types[MetalSlot] = aiTextureType_METALNESS;
		if (!m_Source.IsGltf && properties.Find(AI_MATKEY_TEXTURE(aiTextureType_NORMALS, 0)).empty())
			types[NormalSlot] = aiTextureType_HEIGHT; // Where Blender puts a normal map.
		// Backwards, so that the first map's mapping is the one that stays.
		for (size_t slot = types.size(); slot-- > 0;)
			if ((material.Maps[slot] = AddTexture(properties, types[slot], slot, material.Name)))
			{
				const Source::ObjMap* objMap =
				    FindNumbered(m_Source.ObjMaps, properties.GetText(AI_MATKEY_TEXTURE(types[slot], 0)));
				const Mapping mapping = objMap ? objMap->Placement : ReadGltfMapping(properties, types[slot]);
				if (objMap && slot == NormalSlot)
					values.NormalScale = objMap->BumpScale;
				if (types[slot] == aiTextureType_LIGHTMAP)
					material.Occlusion = mapping;
				if (types[slot] != aiTextureType_LIGHTMAP || !material.Maps[EmissiveSlot])
					material.Main = mapping;
			}
		if (!m_Source.IsGltf)
			InterpretObjMaps(material, types[NormalSlot] == aiTextureType_HEIGHT);
		return material;
	}

private:
	/// OBJ leaves it to the images what they mean.
	void InterpretObjMaps(Material& material, bool normalsMayBeHeights) const
	{
		const auto hasPixel = [&](size_t texture, const auto& test) {
			const auto& pixels = m_Model.Textures[texture].Decoded.Pixels;
			return std::any_of(pixels.begin(), pixels.end(), test);
		};
		StandardMaterial& values = material.Values;
		if (const auto colors = material.Maps[ColorSlot])
		{
			values.BaseColor = {glm::vec3(1.0f), values.BaseColor.a};
			if (values.Alpha == AlphaMode::Opaque &&
			    hasPixel(*colors, [](Image::Pixel pixel) { return pixel.a < 128; }))
				values.Alpha = AlphaMode::Mask;
		}
		if (material.Maps[EmissiveSlot] && values.Emissive == glm::vec3(0.0f))
			values.Emissive = glm::vec3(1.0f);
		if (auto& normals = material.Maps[NormalSlot];
		    normals && normalsMayBeHeights &&
		    !hasPixel(*normals, [](Image::Pixel pixel) { return pixel.b > pixel.r + 64; }))
			normals.reset();
	}

	std::optional<size_t> AddTexture(const Properties& properties, aiTextureType type, size_t slot,
	                                 const std::string& materialName)
	{
		std::string given = properties.GetText(AI_MATKEY_TEXTURE(type, 0));
		if (const Source::ObjMap* map = FindNumbered(m_Source.ObjMaps, given))
			given = map->File;
		if (given.empty())
			return std::nullopt;
		const TextureSpecification sampling = ReadSampling(properties, type, slot == ColorSlot || slot == EmissiveSlot);
		const auto [known, isNew] = m_Known.try_emplace(
		    {given, sampling.Format, sampling.GenerateMips, sampling.HashSampling()}, m_Model.Textures.size());
		if (!isNew)
			return known->second;

		Texture& texture = m_Model.Textures.emplace_back(
		    Texture{fmt::format("{}: {}", materialName, MaterialMapNames[slot]), sampling});
		if (unsigned index = 0; given.starts_with('*') &&
		                        std::from_chars(&given[1], given.data() + given.size(), index).ec == std::errc() &&
		                        index < m_Scene.mNumTextures)
			texture.Bytes.assign(reinterpret_cast<const char*>(m_Scene.mTextures[index]->pcData),
			                     m_Scene.mTextures[index]->mWidth);
		else
			texture.File = ResolveName(m_Model.Path, given, m_Source.IsGltf);
		try
		{
			texture.Decoded =
			    texture.File.empty() ? Image::Decode(texture.Bytes, texture.Name) : Image::Load(texture.File);
		}
		catch (const Error&)
		{
			return known->second; // Making the texture reports it, and gives the placeholder.
		}
		texture.Bytes = {};
		texture.Decoded.FlipRows();
		if ((m_TexelBytes += texture.Decoded.Pixels.size() * sizeof(Image::Pixel)) > Model::MostTextureBytes)
			throw Error("its textures take more than the limit of {} MiB. Make them smaller.",
			            Model::MostTextureBytes >> 20);
		return known->second;
	}

	const aiScene& m_Scene;
	const Source& m_Source;
	ModelData& m_Model;
	std::map<std::tuple<std::string, ImageFormat, bool, uint64_t>, size_t> m_Known;
	uint64_t m_TexelBytes = 0;
};

}

void ReadMaterials(const aiScene& scene, const Source& source, ModelData& model, Progress& progress)
{
	MaterialReader reader(scene, source, model);
	for (unsigned i = 0; i < scene.mNumMaterials; i++)
	{
		progress.Reach(glm::mix(FileRead, ImagesDecoded, float(i) / float(scene.mNumMaterials)));
		model.Materials.push_back(reader.Read(Properties(*scene.mMaterials[i])));
	}
}

}
