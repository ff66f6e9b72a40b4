#include "Engine/ShaderCompiler/Expansion.h"

#include "Engine/Core/Error.h"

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
std::string_view GetDirective(std::string_view text)
{
	size_t end = text.find('\n');
	while (end != std::string_view::npos && text[end - 1] == '\\')
		end = text.find('\n', end + 1);
	return text.substr(0, end);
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
			if (rest.front() != '#' || !TakeDefinition(rest))
				ExpandNext(rest, expanded);
			CountOperators(expanded);
		}
	}

private:
	struct Macro
	{
		/// Each one's place among the arguments, for a macro that takes any.
		std::optional<std::unordered_map<std::string_view, size_t>> Parameters;
		std::string_view Body;
		bool Expanding = false;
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

	void CountOperators(std::string_view text)
	{
		for (const char letter : text)
			if (std::string_view(";,{}#").find(letter) != std::string_view::npos)
				m_Operators = 0;
			else if (std::string_view("+-*/%&|^<>[").find(letter) != std::string_view::npos &&
			         ++m_Operators > MaxOperators)
				Fail(
				    fmt::format("this expression has more than {} operators. Split it into statements.", MaxOperators));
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

	/// Returns whether the directive at the front was a #define or an #undef.
	bool TakeDefinition(std::string_view& text)
	{
		std::string_view rest = SkipBlanks(text.substr(1));
		const std::string_view kind = TakeToken(rest);
		if (kind != "define" && kind != "undef")
			return false;
		const std::string_view directive = GetDirective(text);
		text.remove_prefix(directive.size());
		rest = SkipBlanks(directive.substr(std::min(size_t(rest.data() - directive.data()), directive.size())));
		const std::string_view name = TakeToken(rest);
		m_Macros.erase(name);
		if (kind == "undef")
			return true;
		Macro& macro = m_Macros[name];
		if (rest.starts_with('('))
		{
			auto& parameters = macro.Parameters.emplace();
			for (std::string_view parameter : TakeList(rest))
				parameters.emplace(TakeToken(parameter), parameters.size());
		}
		macro.Body = rest;
		return true;
	}

	std::string Substitute(const Macro& macro, const std::vector<std::string>& arguments)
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

	void ExpandNext(std::string_view& text, std::string& result)
	{
		const std::string_view token = TakeToken(text);
		const auto found = m_Macros.find(token);
		if (found == m_Macros.end() || found->second.Expanding ||
		    (found->second.Parameters && !SkipBlanks(text).starts_with('(')))
		{
			result += token;
			return;
		}
		Macro& macro = found->second;
		std::vector<std::string> arguments;
		if (macro.Parameters)
			for (const std::string_view argument : TakeList(text = SkipBlanks(text)))
				ExpandAll(argument, arguments.emplace_back());
		macro.Expanding = true;
		ExpandAll(Substitute(macro, arguments), result);
		macro.Expanding = false;
	}

	const StageSource& m_Source;
	std::unordered_map<std::string_view, Macro> m_Macros;
	size_t m_Position = 0, m_Bytes = 0, m_Depth = 0, m_Operators = 0;
};

}

void CheckExpansion(const StageSource& source)
{
	Rehearsal(source).Run();
}

}
