#include "Engine/Core/Error.h"
#include "Engine/Core/Files.h"
#include "Engine/Models/Internal/Source.h"
#include "Engine/Models/Model.h"

#include <algorithm>
#include <charconv>
#include <iterator>
#include <sstream>

namespace Engine::Import {
namespace {

namespace fs = std::filesystem;

/// assimp would take it as part of the first line.
constexpr std::string_view ByteOrderMark = "\xEF\xBB\xBF";

std::vector<std::string> SplitWords(const std::string& line)
{
	std::istringstream stream(line);
	return {std::istream_iterator<std::string>{stream}, {}};
}

/// Joins what `change` makes of each line.
template<typename Change>
std::string ChangeLines(std::string_view text, const Change& change)
{
	std::string changed;
	for (size_t start = text.starts_with(ByteOrderMark) ? ByteOrderMark.size() : 0, end = 0; start < text.size();
	     start = end + 1)
	{
		end = size_t(std::find_if(text.begin() + start, text.end(),
		                          [](char letter) { return letter == '\r' || letter == '\n'; }) -
		             text.begin());
		if (end > start)
			changed.append(change(std::string(text.substr(start, end - start)))) += '\n';
	}
	return changed;
}

std::string CleanLine(std::string line)
{
	const size_t first = line.find_first_not_of(" \t");
	if (first == std::string::npos || (line[first] != 'v' && line[first] != 'f'))
		return line;
	std::string clean;
	for (const char letter : line.substr(first, line.find('#') - first))
		clean.append(letter == '.' && (clean.back() == ' ' || clean.back() == '\t') ? "0" : "") += letter;
	return clean;
}

/// An OBJ file has no length of its own, so only a cut inside a line shows.
void CheckObj(const fs::path& path, uintmax_t bytes)
{
	const size_t tailBytes = std::min<uintmax_t>(bytes, 4096);
	const std::string tail = ReadPart(path, bytes - tailBytes, tailBytes);
	if (tail.find('\0') != std::string::npos)
		throw Error("this is UTF-16 or binary data. An OBJ file is UTF-8 text.");
	const std::vector<std::string> words = SplitWords(CleanLine(tail.substr(tail.find_last_of("\r\n") + 1)));
	const auto slashes = [](const std::string& word) { return std::count(word.begin(), word.end(), '/'); };
	// Vertices are there for the faces that follow them.
	if (!words.empty() &&
	    (words[0].starts_with('v') || (words[0] == "f" && (words.size() < 4 || words.back().ends_with('/') ||
	                                                       slashes(words.back()) != slashes(words[1])))))
		throw Error("the file is cut short: it ends in the middle of its '{}' lines. Export or copy it again.",
		            words[0]);
}

struct Survey
{
	uintmax_t Faces = 0, Vertices = 0;
	/// It may hold a number such as .5, which assimp skips, or a comment after a face, which it refuses.
	bool NeedsCleaning = false;
};

Survey SurveyObj(const Source& source)
{
	// In stretches whose counts fit a byte, and without branches, so that it is vectorised.
	constexpr size_t blockBytes = 1 << 18, stretch = 256;
	Survey survey;
	for (uintmax_t start = 0; start < source.Bytes; start += blockBytes)
	{
		std::string block = ReadPart(source.Path, start, std::min<uintmax_t>(blockBytes + 2, source.Bytes - start));
		block.resize(AlignUp(std::min(block.size(), blockBytes), stretch) + 2);
		for (size_t first = 0; first + 2 < block.size(); first += stretch)
		{
			uint8_t faces = 0, vertices = 0, odd = 0;
			const char* const text = &block[first];
			const auto is = [text](size_t at, char letter) { return uint8_t(text[at] == letter); };
			for (size_t i = 0; i < stretch; i++)
			{
				faces += is(i, '\n') & is(i + 1, 'f');
				vertices += is(i, '\n') & is(i + 1, 'v') & is(i + 2, ' ');
				odd |= (is(i, ' ') | is(i, '\t')) & (is(i + 1, '.') | is(i + 1, '#'));
			}
			survey = {survey.Faces + faces, survey.Vertices + vertices, survey.NeedsCleaning || odd != 0};
		}
	}
	return survey;
}

/// The words after a map's keyword: options with their values, on either side of a name that may hold spaces.
Source::ObjMap ReadMap(std::span<const std::string> words)
{
	Source::ObjMap map;
	for (size_t i = 0; i < words.size();)
	{
		const std::string& word = words[i++];
		if (!word.starts_with('-') || i == words.size())
		{
			map.File += (map.File.empty() ? "" : " ") + word;
			continue;
		}
		glm::vec3 values(word == "-s" ? 1.0f : 0.0f);
		int count = 0;
		while (count < 3 && i < words.size() &&
		       std::from_chars(words[i].data(), words[i].data() + words[i].size(), values[count]).ptr ==
		           words[i].data() + words[i].size())
			count++, i++;
		i += count == 0; // Its value is a word, such as "on".
		if (word == "-s")
			std::tie(map.Placement.Matrix[0].x, map.Placement.Matrix[1].y) = std::pair(values.x, values.y);
		if (word == "-o")
			map.Placement.Matrix[2] = {values.x, values.y, 1.0f};
		if (word == "-bm")
			map.BumpScale = values.x;
	}
	std::erase(map.File, '"');
	return map;
}

}

void PrepareObj(Source& source)
{
	CheckObj(source.Path, source.Bytes);
	const Survey survey = SurveyObj(source);
	CheckLimit("faces", survey.Faces, Model::MostTriangles);
	CheckLimit("vertices", survey.Vertices, Model::MostTriangles);
	Content& content = source.Contents[source.GetMainName()];
	if (survey.NeedsCleaning)
	{
		content.Text = ChangeLines(ReadPart(source.Path, 0, source.Bytes), CleanLine);
		return;
	}
	const size_t skipped =
	    ReadPart(source.Path, 0, std::min<uintmax_t>(source.Bytes, ByteOrderMark.size())) == ByteOrderMark
	        ? ByteOrderMark.size()
	        : 0;
	content = {source.Path, skipped, source.Bytes - skipped};
}

std::string ReadMaterialFiles(Source& source, const std::string& names)
{
	// One name with spaces, or else several.
	const auto exists = [&](const std::string& name) {
		std::error_code ignored;
		return fs::exists(ResolveName(source.Path, name, false), ignored);
	};
	std::vector<std::string> files = SplitWords(names);
	if (exists(names) || std::none_of(files.begin(), files.end(), exists))
		files = {names};

	std::string text;
	for (const std::string& name : files)
	{
		const fs::path path = source.MaterialFiles.emplace_back(ResolveName(source.Path, name, false));
		try
		{
			text += ChangeLines(Files::Read(path, Model::MostFileBytes), [&](const std::string& line) {
				const std::vector<std::string> words = SplitWords(line);
				if (words.size() < 2 || !(words[0].starts_with("map_") || words[0] == "bump" || words[0] == "norm"))
					return line;
				source.ObjMaps.push_back(ReadMap(std::span(words).subspan(1)));
				return fmt::format("{} {}", words[0], source.ObjMaps.size() - 1);
			});
		}
		catch (const Error&)
		{
			source.MissingFiles.push_back(path);
		}
	}
	return text;
}

}
