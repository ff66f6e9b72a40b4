#include "Engine/Models/Internal/Source.h"

#include "Engine/Core/Error.h"
#include "Engine/Models/Model.h"

#include <charconv>
#include <fstream>

namespace Engine::Import {

namespace fs = std::filesystem;

std::string ReadPart(const fs::path& path, uintmax_t offset, size_t bytes)
{
	std::string text(bytes, '\0');
	if (!std::ifstream(path, std::ios::binary).seekg(std::streamoff(offset)).read(text.data(), std::streamsize(bytes)))
		throw Error("it cannot be read: {}", std::generic_category().message(errno));
	return text;
}

void CheckLength(std::string_view what, uintmax_t actual, uintmax_t promised)
{
	if (actual < promised)
		throw Error("{} is cut short: it has {} of its {} bytes. Export or copy it again.", what, actual, promised);
}

void CheckLimit(const char* what, uintmax_t count, uintmax_t limit)
{
	if (count > limit)
		throw Error("it has {} {}, over the limit of {}. Simplify or split it.", count, what, limit);
}

std::string GetFormat(const fs::path& path)
{
	std::string extension = path.extension().string();
	for (char& letter : extension)
		letter = char(std::tolower(static_cast<unsigned char>(letter)));
	return extension;
}

fs::path ResolveName(const fs::path& model, std::string name, bool isUri)
{
	for (size_t at = name.find('%'); isUri && at != std::string::npos && at + 2 < name.size();
	     at = name.find('%', at + 1))
		if (uint8_t code = 0; std::from_chars(&name[at + 1], &name[at + 3], code, 16).ptr == &name[at + 3])
			name.replace(at, 3, 1, char(code));
	std::replace(name.begin(), name.end(), '\\', '/');
	// Exporters write paths of the artist's own disk, and the files then travel in one folder.
	const fs::path named = model.parent_path() / name, beside = model.parent_path() / named.filename();
	std::error_code ignored;
	return !fs::exists(named, ignored) && fs::exists(beside, ignored) ? beside : named;
}

Source OpenSource(const fs::path& path)
{
	if (!Model::IsModelFile(path))
		throw Error("it is not a .glb, .gltf or .obj file. Export it as one of those.");
	std::error_code error;
	Source source{.Path = path, .IsGltf = GetFormat(path) != ".obj", .Bytes = fs::file_size(path, error)};
	if (error)
		throw Error("it cannot be read: {}", error.message());
	if (source.Bytes == 0)
		throw Error("the file is empty");
	CheckLimit("bytes", source.Bytes, Model::MostFileBytes);
	source.IsGltf ? PrepareGltf(source) : PrepareObj(source);
	return source;
}

}
