#pragma once

#include <exception>
#include <string_view>

namespace Engine {

/// Calls `visit` with each bracket and comma outside the strings. It checks limits far sooner than parsing would.
template<typename Visit>
void ForEachJsonMark(std::string_view text, const Visit& visit)
{
	for (size_t at = 0; at < text.size(); at++)
		switch (text[at])
		{
		case '"':
			for (at++; at < text.size() && text[at] != '"'; at++)
				at += text[at] == '\\';
			break;
		case ',':
		case '{':
		case '[':
		case '}':
		case ']': visit(text[at]); break;
		default: break;
		}
}

/// The parser's message without its error code, and without most of a long quotation.
inline std::string_view ExplainJsonError(const std::exception& error)
{
	constexpr size_t longest = 300;
	const std::string_view message = error.what();
	return message.substr(message.find("] ") + 2, longest);
}

}
