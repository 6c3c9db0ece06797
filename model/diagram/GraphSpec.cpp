#include "model/diagram/GraphSpec.h"

namespace tensorscope {

Fields GraphSpec::fields()
{
    return {
        field("open", open, "P", Text::tr("Draw what is inside this scope; '*' opens all")),
        field("close", closed, "SCOPE", Text::tr("Draw this scope as one box")),
        field("node", node, "NAME", Text::tr("Mark this node or scope, and open the scopes around it")),
        field("function", function, "NAME", Text::tr("Draw this function in place of the main graph")),
        choice("color", color, {"type", "parameters", "activations", "change", "difference"},
               Text::tr("Colour by type, by parameters, by the outputs' size, by the change since the "
                        "previous checkpoint, or by the difference from --against")),
        windowOnly(flag("list", showsList, {})),
    };
}

void GraphSpec::setOpen(const QString& path, bool isOpen)
{
    open.removeAll(path);
    closed.removeAll(path);
    (isOpen ? open : closed) << path;
}

void GraphSpec::foldAsAtFirst()
{
    open.clear();
    closed.clear();
    node.clear();
}

void GraphSpec::dropNames(const QStringList& names)
{
    const auto isDropped = [&](const QString& name) { return names.contains(name); };
    open.removeIf(isDropped);
    closed.removeIf(isDropped);
    if (isDropped(node))
        node.clear();
}

} // namespace tensorscope
