#include "Engine/ShaderCompiler/Expansion.h"

#include "Engine/Core/Error.h"
#include "Engine/ShaderCompiler/OperatorCounter.h"

#include <algorithm>
#include <optional>
#include <unordered_map>

namespace Engine::Glsl {

namespace {

constexpr std::string_view Blanks = " \t\v\f\n\\";

/// Takes a word, or else one character, off the front.
std::string_view TakeToken(std::string_view& text)
{
	const auto wordLength = size_t(std::find_if_not(text.begin(), text.end(), IsWordCharacter) - text.begin());
	const std::string_view token = text.substr(0, std::max<size_t>(wordLength, 1));
	text.remove_prefix(token.size());
	return token;
}

std::string_view SkipBlanks(std::string_view text)
{
	return text.substr(std::min(text.find_first_not_of(Blanks), text.size()));
}

/// Up to the first line ending that no backslash continues.
std::string_view TakeDirective(std::string_view& text)
{
	size_t end = text.find('\n');
	while (end != std::string_view::npos && text[end - 1] == '\\')
		end = text.find('\n', end + 1);
	const std::string_view directive = text.substr(0, end);
	text.remove_prefix(directive.size());
	return directive;
}

class Rehearsal
{
public:
	explicit Rehearsal(const StageSource& source) : m_Source(source) {}

	void Run()
	{
		std::string expanded;
		for (std::string_view rest = m_Source.Text; !rest.empty(); expanded.clear())
		{
			m_Position = m_Source.Text.size() - rest.size();
			if (rest.front() == '#')
				ReadDirective(TakeDirective(rest));
			else
				ExpandNext(rest, expanded);
			for (const char letter : expanded)
				if (m_Operators.Read(letter) > MaxOperators)
					Fail(fmt::format("this expression has more than {} operators. Split it into statements.",
					                 MaxOperators));
		}
	}

private:
	struct Definition
	{
		/// Each one's place among the arguments, for a macro that takes any.
		std::optional<std::unordered_map<std::string_view, size_t>> Parameters;
		std::string_view Body;
		size_t Position = 0;
	};

	struct Macro
	{
		/// More than one where an #if chooses between them.
		std::vector<Definition> Definitions;
		bool TakesArguments = false, Expanding = false;
	};

	[[noreturn]] void Fail(const std::string& cause) const
	{
		const auto line = std::ranges::count(std::string_view(m_Source.Text).substr(0, m_Position), '\n') + 1;
		throw Error("{}: {}", m_Source.Locate(size_t(line)), cause);
	}

	void Spend(size_t bytes)
	{
		if ((m_Bytes += bytes) > MaxSourceBytes)
			Fail(fmt::format("the macros expand to more than {} MiB. Use a loop or a function.", MaxSourceBytes >> 20));
	}

	/// Takes a list in brackets off the front, and splits it at its own commas.
	std::vector<std::string_view> TakeList(std::string_view& text)
	{
		std::vector<std::string_view> items;
		size_t end = 1;
		for (size_t start = 1, depth = 1; end < text.size() && depth > 0; end++)
		{
			Spend(1);
			depth = depth + size_t(text[end] == '(') - size_t(text[end] == ')');
			if (depth > 1 || (depth == 1 && text[end] != ','))
				continue;
			items.push_back(SkipBlanks(text.substr(start, end - start)));
			start = end + 1;
		}
		text.remove_prefix(end);
		return items;
	}

	void ReadDirective(std::string_view text)
	{
		text = SkipBlanks(text.substr(1));
		const std::string_view kind = TakeToken(text);
		text = SkipBlanks(text);
		if ((kind.starts_with("el") || kind == "endif") && m_Branches.size() > 1)
			m_Branches.pop_back();
		if (kind.starts_with("el") || kind.starts_with("if"))
			m_Branches.push_back(m_Position);
		if (std::string condition; kind == "if" || kind == "elif")
			ExpandAll(text, condition);
		if (kind != "define" && kind != "undef")
			return;
		const std::string_view name = TakeToken(text);
		Macro& macro = m_Macros[name];
		while (!macro.Definitions.empty() && macro.Definitions.back().Position >= m_Branches.back())
			macro.Definitions.pop_back();
		if (kind == "undef")
			return;
		Definition& definition = macro.Definitions.emplace_back();
		definition.Position = m_Position;
		macro.TakesArguments = text.starts_with('(');
		if (macro.TakesArguments)
		{
			auto& parameters = definition.Parameters.emplace();
			for (std::string_view parameter : TakeList(text))
				parameters.emplace(TakeToken(parameter), parameters.size());
		}
		definition.Body = text;
	}

	std::string Substitute(const Definition& macro, const std::vector<std::string>& arguments)
	{
		std::string result;
		for (std::string_view body = macro.Body; !body.empty();)
		{
			if (body.starts_with("##"))
			{
				result.erase(result.find_last_not_of(Blanks) + 1);
				body = SkipBlanks(body.substr(2));
			}
			std::string_view token = TakeToken(body);
			if (macro.Parameters)
				if (const auto found = macro.Parameters->find(token);
				    found != macro.Parameters->end() && found->second < arguments.size())
					token = arguments[found->second];
			Spend(std::max<size_t>(token.size(), 1));
			result += token;
		}
		return result;
	}

	void ExpandAll(std::string_view text, std::string& result)
	{
		if (++m_Depth > MaxMacroDepth)
			Fail(fmt::format("macros nest more than {} deep", MaxMacroDepth));
		while (!text.empty())
			ExpandNext(text, result);
		m_Depth--;
	}

	/// Null unless that word is a macro that expands in front of this text.
	Macro* FindMacro(std::string_view word, std::string_view text)
	{
		const auto found = m_Macros.find(word);
		return found == m_Macros.end() || found->second.Definitions.empty() || found->second.Expanding ||
		               (found->second.TakesArguments && !SkipBlanks(text).starts_with('('))
		           ? nullptr
		           : &found->second;
	}

	std::string ExpandLongest(Macro& macro, const std::vector<std::string>& arguments)
	{
		std::string longest;
		macro.Expanding = true;
		for (const Definition& definition : macro.Definitions)
		{
			std::string result;
			Spend(1);
			ExpandAll(Substitute(definition, arguments), result);
			if (result.size() > longest.size())
				longest = std::move(result);
		}
		macro.Expanding = false;
		return longest;
	}

	void ExpandNext(std::string_view& text, std::string& result)
	{
		std::string word(TakeToken(text));
		for (Macro* macro = FindMacro(word, text); macro;)
		{
			std::vector<std::string> arguments;
			if (macro->TakesArguments)
				for (const std::string_view argument : TakeList(text = SkipBlanks(text)))
					ExpandAll(argument, arguments.emplace_back());
			std::string expanded = ExpandLongest(*macro, arguments);
			expanded.erase(expanded.find_last_not_of(Blanks) + 1);
			// Its last word may be a macro whose arguments come next.
			const auto lastWord = std::find_if_not(expanded.rbegin(), expanded.rend(), IsWordCharacter).base();
			result.append(expanded.begin(), lastWord);
			word.assign(lastWord, expanded.end());
			macro = FindMacro(word, text);
			if (macro && !macro->TakesArguments)
				break;
		}
		result += word;
	}

	const StageSource& m_Source;
	std::unordered_map<std::string_view, Macro> m_Macros;
	/// Where each open branch of an #if starts, and the file. A directive can only undo what its own branch defined.
	std::vector<size_t> m_Branches = {0};
	OperatorCounter m_Operators;
	size_t m_Position = 0, m_Bytes = 0, m_Depth = 0;
};

}

void CheckExpansion(const StageSource& source)
{
	Rehearsal(source).Run();
}

}
