#include "Engine/ShaderCompiler/ShaderSource.h"

#include "Engine/Core/Error.h"

#include <algorithm>
#include <charconv>
#include <set>

namespace Engine::Glsl {

namespace {

namespace fs = std::filesystem;

struct SourceLine
{
	std::string Text;
	uint32_t Number;
};

std::string_view Trim(std::string_view text)
{
	constexpr std::string_view blanks = " \t\v\f";
	text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
	return text.substr(0, text.find_last_not_of(blanks) + 1);
}

/// Splits at any kind of line ending and drops comments, so that a directive inside one has no effect.
std::vector<SourceLine> SplitLines(const fs::path& file, std::string_view text)
{
	if (text.size() > MaxSourceBytes)
		throw Error("{}: the shader has {} bytes, over the limit of {} MiB", file.string(), text.size(),
		            MaxSourceBytes >> 20);
	if (text.find('\0') != std::string_view::npos)
		throw Error("{}: this is UTF-16 or binary data. Save the shader as UTF-8 text.", file.string());
	if (text.starts_with("\xEF\xBB\xBF"))
		text.remove_prefix(3);

	std::vector<SourceLine> lines = {{"", 1}};
	uint32_t number = 1, blockCommentLine = 0;
	bool inLineComment = false, inDirective = false;
	for (size_t i = 0; i < text.size(); i++)
	{
		const std::string_view pair = text.substr(i, 2);
		if (text[i] == '\n' || text[i] == '\r')
		{
			i += pair == "\r\n";
			number++;
			if (inDirective && blockCommentLine != 0)
				continue; // A comment does not end a directive.
			inLineComment = false;
			inDirective &= lines.back().Text.ends_with('\\');
			lines.push_back({"", number});
		}
		else if (blockCommentLine != 0)
		{
			if (pair == "*/")
			{
				blockCommentLine = 0;
				i++;
			}
		}
		else if (inLineComment || pair == "//")
			inLineComment = true;
		else if (pair == "/*")
		{
			blockCommentLine = number;
			lines.back().Text += ' ';
			i++;
		}
		else
		{
			inDirective |= text[i] == '#';
			lines.back().Text += text[i];
		}
	}
	if (blockCommentLine != 0)
		throw Error("{}:{}: this comment is never closed with */", file.string(), blockCommentLine);
	return lines;
}

struct Directive
{
	explicit Directive(std::string_view line)
	{
		line = Trim(line);
		if (!line.starts_with('#'))
			return;
		line = Trim(line.substr(1));
		Name = line.substr(0, line.find_first_of(" \t\"<"));
		Argument = Trim(line.substr(Name.size()));
	}

	std::string_view Name, Argument;
};

/// Builds one stage from lines, following their includes.
class StageBuilder
{
public:
	StageBuilder(const fs::path& file, const FileReader& read) : m_Read(read) { Open(file); }

	void Add(const SourceLine& line)
	{
		const Directive directive(line.Text);
		if (directive.Name == "include")
			Include(line, directive.Argument);
		else if (directive.Name == "version")
			SetVersion(line, directive.Argument);
		else if (directive.Name == "pragma" && directive.Argument == "once")
			m_IncludedOnce.insert(m_Open.back().Identity);
		else if (std::any_of(line.Text.begin(), line.Text.end(), [](unsigned char letter) { return letter > 127; }))
			Emit(line,
			     "#error this line has a character that is not ASCII, such as a pasted quote or space. Type it again.");
		else if (line.Text.find("origin_upper_left") != std::string::npos ||
		         line.Text.find("pixel_center_integer") != std::string::npos)
			Emit(line, "#error gl_FragCoord always counts from the lower left, with centres at 0.5. Convert it in the "
			           "shader.");
		else if (directive.Name != "line")
			Emit(line, line.Text); // A #line would only make messages point elsewhere.
	}

	StageSource Take() { return std::move(m_Stage); }

private:
	struct OpenFile
	{
		fs::path Path, Identity;
		uint32_t Index;
	};

	static fs::path Identify(const fs::path& file)
	{
		std::error_code ignored;
		return fs::weakly_canonical(file, ignored);
	}

	void Open(const fs::path& file)
	{
		m_Open.push_back({file, Identify(file), uint32_t(m_Stage.Files.size())});
		m_Stage.Files.push_back(file.string());
	}

	[[noreturn]] void Fail(const SourceLine& line, std::string_view cause) const
	{
		throw Error("{}:{}: {}", m_Open.back().Path.string(), line.Number, cause);
	}

	void Emit(const SourceLine& line, std::string_view text)
	{
		constexpr std::string_view version = "__VERSION__";
		for (size_t at = text.find(version); at != std::string_view::npos; at = text.find(version))
		{
			m_Stage.Text.append(text.substr(0, at)).append(VersionMacro);
			text.remove_prefix(at + version.size());
		}
		m_Stage.Text.append(text) += '\n';
		m_Stage.Lines.push_back({m_Open.back().Index, line.Number});
	}

	void SetVersion(const SourceLine& line, std::string_view argument)
	{
		int version = 0;
		std::from_chars(argument.data(), argument.data() + argument.size(), version);
		if (version < 130 || version > 460)
			Fail(line, "this GLSL version is not supported. Use #version 330 to 460.");
		m_Stage.Version = version;
	}

	void CountIncluded(const SourceLine& line, size_t bytes)
	{
		if ((m_IncludedBytes += bytes) > MaxSourceBytes)
			Fail(line,
			     fmt::format(
			         "the includes add up to more than {} MiB. Put #pragma once in files that are included often.",
			         MaxSourceBytes >> 20));
	}

	void Include(const SourceLine& line, std::string_view argument)
	{
		if (argument.size() < 3 || !((argument.front() == '"' && argument.back() == '"') ||
		                             (argument.front() == '<' && argument.back() == '>')))
			Fail(line, "#include needs a file name in quotes");
		std::string name(argument.substr(1, argument.size() - 2));
		std::replace(name.begin(), name.end(), '\\', '/');
		const fs::path file = (m_Open.back().Path.parent_path() / name).lexically_normal();
		const fs::path identity = Identify(file);
		// A file that includes itself, through any chain, is taken to have a guard.
		if (m_IncludedOnce.contains(identity) ||
		    std::any_of(m_Open.begin(), m_Open.end(), [&](const OpenFile& open) { return open.Identity == identity; }))
			return;
		if (m_Open.size() > MaxIncludeDepth)
			Fail(line, fmt::format("includes nest more than {} deep", MaxIncludeDepth));

		constexpr size_t costOfOpening = 1024;
		CountIncluded(line, costOfOpening);
		std::string text;
		try
		{
			text = m_Read(file);
		}
		catch (const Error& error)
		{
			// The compiler reports it only if no #if skips this line.
			m_Stage.Files.emplace_back(error.what());
			Emit(line, fmt::format("#error engine_include_{}", m_Stage.Files.size() - 1));
			return;
		}
		CountIncluded(line, text.size());
		Open(file);
		for (const SourceLine& included : SplitLines(file, text))
			Add(included);
		m_Open.pop_back();
	}

	const FileReader& m_Read;
	StageSource m_Stage;
	std::vector<OpenFile> m_Open;
	std::set<fs::path> m_IncludedOnce;
	size_t m_IncludedBytes = 0;
};

struct Section
{
	StageBuilder Builder;
	uint32_t StartLine = 0;
	bool HasCode = false;
};

Stage ParseStageName(const fs::path& file, uint32_t line, std::string_view name)
{
	for (const Stage stage :
	     {Stage::Vertex, Stage::TessControl, Stage::TessEvaluation, Stage::Geometry, Stage::Fragment, Stage::Compute})
		if (name == GetName(stage) || (name == "pixel" && stage == Stage::Fragment))
			return stage;
	throw Error("{}:{}: '#type {}' is not a stage that the engine has. Write vertex, tess_control, tess_evaluation, "
	            "geometry, fragment or compute.",
	            file.string(), line, name);
}

}

std::optional<Stage> GuessStage(const fs::path& file)
{
	using enum Gpu::Stage;
	const std::map<fs::path, Stage> stages = {
	    {".vert", Vertex},         {".vs", Vertex},          {".tesc", TessControl}, {".tcs", TessControl},
	    {".tese", TessEvaluation}, {".tes", TessEvaluation}, {".geom", Geometry},    {".gs", Geometry},
	    {".frag", Fragment},       {".fs", Fragment},        {".comp", Compute},     {".cs", Compute}};
	const auto found = stages.find((file.extension() == ".glsl" ? file.stem() : file).extension());
	return found == stages.end() ? std::nullopt : std::optional(found->second);
}

std::string StageSource::Locate(size_t line) const
{
	if (Lines.empty())
		return Files.front();
	const Origin origin = Lines[std::clamp<size_t>(line, 1, Lines.size()) - 1];
	return fmt::format("{}:{}", Files[origin.File], origin.Line);
}

ShaderSource ParseSections(const fs::path& file, std::string_view text, const FileReader& read)
{
	std::vector<SourceLine> common;
	std::map<Stage, Section> sections;
	Section* current = nullptr;
	for (const SourceLine& line : SplitLines(file, text))
	{
		if (const Directive directive(line.Text); directive.Name == "type")
		{
			const Stage stage = ParseStageName(file, line.Number, directive.Argument);
			const auto [section, isNew] = sections.try_emplace(stage, Section{StageBuilder(file, read), line.Number});
			if (!isNew)
				throw Error("{}:{}: there is already a {} section, at line {}", file.string(), line.Number,
				            GetName(stage), section->second.StartLine);
			current = &section->second;
			for (const SourceLine& shared : common)
				current->Builder.Add(shared);
		}
		else if (current)
		{
			current->Builder.Add(line);
			current->HasCode |= !Trim(line.Text).empty();
		}
		else
			common.push_back(line);
	}
	if (sections.empty() && GuessStage(file) == Stage::Compute)
		return {file.string(), {{Stage::Compute, ParseStage(file, text, read)}}};

	for (const Stage needed : {Stage::Vertex, Stage::Fragment})
		if (!sections.contains(needed) && !sections.contains(Stage::Compute))
			throw Error("{}: there is no '#type {}' line. A shader needs a vertex and a fragment section, or else a "
			            "compute section.",
			            file.string(), GetName(needed));
	ShaderSource source{file.string(), {}};
	for (auto& [stage, section] : sections)
	{
		if (!section.HasCode)
			throw Error("{}:{}: the {} section is empty", file.string(), section.StartLine, GetName(stage));
		source.Stages[stage] = section.Builder.Take();
	}
	return source;
}

StageSource ParseStage(const fs::path& file, std::string_view text, const FileReader& read)
{
	StageBuilder builder(file, read);
	for (const SourceLine& line : SplitLines(file, text))
		builder.Add(line);
	return builder.Take();
}

}
