#include "Engine/Core/Error.h"
#include "Engine/Core/JsonText.h"
#include "Engine/Models/Internal/Gltf.h"
#include "Engine/Models/Model.h"

namespace Engine::Import {
namespace {

/// Returns the JSON, and fills in where the binary chunk is.
std::string ReadGlb(const Source& source, Content& binary)
{
	struct
	{
		std::array<char, 4> Magic;
		uint32_t Version, Bytes, JsonBytes, JsonType;
	} header{};
	CheckLength("its header", source.Bytes, sizeof header);
	std::memcpy(&header, ReadPart(source.Path, 0, sizeof header).data(), sizeof header);
	if (std::string_view(header.Magic.data(), 4) != "glTF" || header.Version != 2)
		throw Error("it is not a GLB file of version 2");
	const uintmax_t jsonEnd = uintmax_t(header.JsonBytes) + sizeof header, chunkHeaderBytes = 8;
	CheckLength("the file", source.Bytes, std::max<uintmax_t>(header.Bytes, jsonEnd));
	binary.Start = std::min(AlignUp<uintmax_t>(jsonEnd, 4) + chunkHeaderBytes, source.Bytes);
	binary.Size = source.Bytes - binary.Start;
	return ReadPart(source.Path, sizeof header, header.JsonBytes);
}

/// Depth is checked first, since assimp recurses. The parser's own hook for it takes the square of a list's length.
Json Parse(const std::string& text)
{
	constexpr uintmax_t deepest = 64;
	uintmax_t depth = 0;
	ForEachJsonMark(text, [&](char mark) {
		if (mark == '[' || mark == '{')
			CheckLimit("levels of JSON", ++depth, deepest);
		else if (mark != ',' && depth > 0)
			depth--;
	});
	return Json::parse(text);
}

std::string DecodeDataUri(std::string_view uri)
{
	constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
	std::array<int8_t, 256> values;
	for (size_t letter = 0; letter < values.size(); letter++)
		values[letter] = int8_t(digits.find(char(letter)));
	std::string bytes;
	bytes.reserve(uri.size() * 3 / 4);
	uint32_t bits = 0, count = 0;
	for (const char letter : uri.substr(uri.find(',') + 1))
		if (const int8_t value = values[uint8_t(letter)]; value >= 0)
		{
			bits = bits << 6 | uint8_t(value);
			if ((count += 6) >= 8)
				bytes += char(bits >> (count -= 8));
		}
	return bytes;
}

void LocateBuffer(Json& buffer, const Content& binary, Source& source)
{
	Content content = binary;
	std::string what = "its binary chunk";
	if (const Json& uri = GetMember(buffer, "uri");
	    !uri.is_null() && uri.get_ref<const std::string&>().starts_with("data:"))
	{
		what = "an embedded buffer";
		content = {.Text = DecodeDataUri(uri.get_ref<const std::string&>())};
		content.Size = content.Text.size();
	}
	else if (!uri.is_null())
	{
		std::error_code error;
		content = {ResolveName(source.Path, uri, true)};
		content.Size = std::filesystem::file_size(content.File, error);
		what = content.File.string();
		if (error)
			throw Error("its buffer {} cannot be read: {}. Keep that file with it.", what, error.message());
		CheckLimit("bytes", source.Bytes += content.Size, Model::MostFileBytes);
	}
	CheckLength(what, content.Size, GetCount(buffer, "byteLength"));
	buffer["uri"] = AddBuffer(source, std::move(content));
}

}

std::string AddBuffer(Source& source, Content content)
{
	std::string name = fmt::format("{}.bin", source.Contents.size());
	source.Contents[name] = std::move(content);
	return name;
}

void PrepareGltf(Source& source)
try
{
	Content binary{source.Path};
	Json gltf =
	    Parse(GetFormat(source.Path) == ".glb" ? ReadGlb(source, binary) : ReadPart(source.Path, 0, source.Bytes));
	CheckGltf(gltf);
	for (Json& buffer : gltf["buffers"])
		LocateBuffer(buffer, binary, source);
	SimplifyGltf(gltf, source);
	source.Contents[source.GetMainName()].Text = gltf.dump();
}
catch (const Json::exception& problem)
{
	throw Error("its JSON is damaged or cut short: {}", ExplainJsonError(problem));
}

}
