#include "readers/formats/exported/Program.h"

#include "readers/formats/exported/Schema.h"
#include "readers/formats/exported/ops/Call.h"

namespace tensorscope::exported {
namespace {

Body bodyOf(const Json& graph, const Task& task);

/// Empty for anything but a list.
const Json::array_t& listIn(const Json& value)
{
    static const Json::array_t none;
    return value.is_array() ? value.get_ref<const Json::array_t&>() : none;
}

/// The oldest files name an optional tensor with a bare string.
QString tensorNameOf(const Json& tensor)
{
    return textOf(tensor.is_string() ? tensor : member(tensor, "name"));
}

/// The values that a list of inputs or outputs names. A list of tensors among them gives each of its items.
QStringList valueNamesOf(const Json& arguments)
{
    QStringList names;
    for (const Json& argument : listIn(arguments)) {
        const Alternative given = alternativeOf(argument);
        if (given.kind == "as_tensors") {
            for (const Json& tensor : listIn(given.value))
                names << tensorNameOf(tensor);
        } else {
            names << (given.kind == "as_tensor" ? tensorNameOf(given.value)
                                                : textOf(member(given.value, "as_name")));
        }
    }
    return names;
}

class ArgumentReader {
public:
    ArgumentReader(Statement& statement, const Task& task)
        : m_statement(statement)
        , m_task(task)
    {
    }

    QVariant read(const Json& argument)
    {
        const Alternative given = alternativeOf(argument);
        if (!given.value.is_array() || !given.kind.ends_with('s'))
            return item(given.kind, given.value);
        QVariantList items;
        for (const Json& value : given.value)
            items << item(given.kind.substr(0, given.kind.size() - 1), value);
        return items;
    }

private:
    QVariant item(std::string_view kind, const Json& value)
    {
        if (kind == "as_none")
            return {};
        if (kind == "as_tensor" || kind == "as_name")
            return slotFor({tensorNameOf(value), kind == "as_tensor"});
        if (kind == "as_optional_tensor" || kind.starts_with("as_sym_"))
            return read(value);
        if (kind == "as_int" && integerOf(value))
            return qlonglong(*integerOf(value));
        if (kind == "as_bool" && value.is_boolean())
            return value.get<bool>();
        if (kind == "as_float")
            return floatOf(value);
        if (kind == "as_string")
            return textOf(value);
        if (kind == "as_device")
            return textOf(member(value, "type"));
        if (kind == "as_scalar_type" && scalarTypeOf(value))
            return dtypeName(*scalarTypeOf(value));
        if (kind == "as_layout")
            return QString(isStridedLayout(value) ? "strided" : "sparse");
        if (kind == "as_graph") {
            m_statement.bodies.push_back(bodyOf(member(value, "graph"), m_task));
            return m_statement.bodies.back().name = textOf(member(value, "name"));
        }
        return opaque();
    }

    /// No getter takes it, so it is refused unless the operator ignores it.
    static QVariant opaque() { return QVariantMap(); }

    static QVariant floatOf(const Json& value)
    {
        const Json number = value.is_string() ? parseJson(textOf(value).toUtf8()) : value;
        return number.is_number() ? QVariant(number.get<double>()) : opaque();
    }

    QVariant slotFor(const Operand& operand)
    {
        m_statement.operands.push_back(operand);
        return QVariant::fromValue(OperandSlot{m_statement.operands.size() - 1, operand.isTensor});
    }

    Statement& m_statement;
    const Task& m_task;
};

/// From `key,path,class;key,path,class`.
std::vector<ModuleCall> modulesOf(const QString& stack)
{
    std::vector<ModuleCall> modules;
    for (const QString& level : stack.split(';')) {
        const QStringList parts = level.split(',');
        // The export's own passes fill in a stand-in, and some versions number a module's calls.
        if (parts.size() == 3 && !parts[1].startsWith(u"_empty_nn_module_stack"))
            modules.push_back({parts[1].section('@', 0, 0), parts[2].section('.', -1)});
    }
    return modules;
}

Statement statementOf(const Json& node, const Task& task)
{
    const QString prefix = "torch.ops.";
    const QString target = textOf(member(node, "target"));
    Statement statement{.target = target.startsWith(prefix) ? target.sliced(prefix.size()) : target,
                        .outputs = valueNamesOf(member(node, "outputs")),
                        .modules = modulesOf(textOf(member(member(node, "metadata"), "nn_module_stack")))};
    int position = 0;
    for (const Json& input : listIn(member(node, "inputs"))) {
        const QString name = textOf(member(input, "name"));
        ++position;
        const QVariant value = ArgumentReader(statement, task).read(member(input, "arg"));
        statement.arguments.set(name.isEmpty() ? '#' + QString::number(position) : name, value);
    }
    return statement;
}

Body bodyOf(const Json& graph, const Task& task)
{
    const Json& tensors = member(graph, "tensor_values");
    if (!member(graph, "nodes").is_array() || !tensors.is_object())
        throw Error(Text::tr("a graph is missing from it"));
    Body body{.inputs = valueNamesOf(member(graph, "inputs")),
              .outputs = valueNamesOf(member(graph, "outputs"))};
    for (const auto& [name, description] : tensors.items())
        body.tensors.insert(QString::fromStdString(name), valueMetaOf(description));
    for (const Json& node : member(graph, "nodes")) {
        task.throwIfStopped();
        body.statements.push_back(statementOf(node, task));
    }
    return body;
}

} // namespace

Program readProgram(const QByteArray& json, const Task& task)
{
    const Json whole = parseJson(json);
    // A new major version changes what the old members mean.
    constexpr std::int64_t newestSchema = 8;
    if (const auto major = integerOf(member(member(whole, "schema_version"), "major")); major > newestSchema)
        throw Error(
            Text::tr("its schema is version %1, and the newest known is %2").arg(*major).arg(newestSchema));

    const Json& module = member(whole, "graph_module");
    Program program{bodyOf(member(module, "graph"), task)};
    for (const Json& spec : listIn(member(member(module, "signature"), "input_specs"))) {
        const Alternative input = alternativeOf(spec);
        const Json& stored = member(input.value, std::string(input.kind) + "_name");
        if (stored.is_string())
            program.storedNames.insert(tensorNameOf(member(input.value, "arg")), textOf(stored));
    }
    if (const Json& ranges = member(whole, "range_constraints"); ranges.is_object()) {
        for (const auto& [symbol, range] : ranges.items()) {
            program.ranges.insert(
                QString::fromStdString(symbol),
                {integerOf(member(range, "min_val")).value_or(0), integerOf(member(range, "max_val"))});
        }
    }
    return program;
}

} // namespace tensorscope::exported
