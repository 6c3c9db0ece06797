#include "readers/folders/files/SideFiles.h"

#include "model/core/Limits.h"
#include "model/core/Numbers.h"
#include "readers/Format.h"
#include "readers/containers/json/Json.h"
#include "readers/containers/text/TextFile.h"
#include "readers/formats/python/TrainerFiles.h"

#include <QRegularExpression>

#include <yaml-cpp/yaml.h>

namespace tensorscope {
namespace {

Property settingValue(const QString& text)
{
    const QString word = text.toLower();
    if (word == u"true" || word == u"false")
        return word == u"true";
    if (const auto integer = parseInteger(text))
        return *integer;
    // YAML writes `.inf` and `.nan`.
    if (const auto number = parseNumber(QString(word).replace(".inf", "inf").replace(".nan", "nan")))
        return *number;
    return text;
}

/// With `hasSections`, as in HOCON, those between `name {` and `}` have that name before their own.
Properties readAssignments(const QString& text, bool hasSections = false)
{
    constexpr qsizetype longestPrefix = 1000;
    Properties settings;
    QStringList prefixes{QString()};
    for (const QString& line : text.split('\n')) {
        const QString bare = hasSections ? line.section('#', 0, 0).trimmed() : QString();
        if (bare.endsWith('{')) {
            prefixes << prefixes.back() + bare.chopped(1).remove('=').remove(':').trimmed() + '.';
            if (prefixes.back().size() > longestPrefix)
                throw Error(Text::tr("the settings' sections are nested too deeply"));
            continue;
        }
        if (bare.startsWith('}') && prefixes.size() > 1)
            prefixes.removeLast();
        const qsizetype sign = line.indexOf('=');
        const QString name = line.left(sign).trimmed();
        if (sign > 0 && !name.isEmpty() && !name.startsWith('#'))
            settings[prefixes.back() + name] = settingValue(line.mid(sign + 1).section(" #", 0, 0).trimmed());
    }
    return settings;
}

/// As Python prints an `argparse.Namespace`: `Namespace(eval=False, images='images')`.
Properties readNamespace(const QString& text)
{
    static const QRegularExpression setting(
        R"re((?<=[(, ])(\w++)=(?:'([^']*+)'|"([^"]*+)"|(\[[^=\]]*+\]|\([^=)]*+\)|[^,)]*+)))re");
    Properties settings;
    for (const QRegularExpressionMatch& match : setting.globalMatch(text)) {
        settings[match.captured(1)] =
            match.hasCaptured(4) ? settingValue(match.captured(4)) : match.captured(2) + match.captured(3);
    }
    return settings;
}

/// Aliases can make a few lines expand without end, so the nodes are counted.
class YamlSettings {
public:
    Properties read(const QString& text)
    {
        const YAML::Node root = YAML::Load(text.toStdString());
        if (root.IsMap())
            add({}, root, 0);
        return std::move(m_settings);
    }

private:
    void spend(qsizetype characters, int depth)
    {
        constexpr qsizetype mostValues = 100'000;
        m_spent += 1 + characters / 64;
        if (m_spent > mostValues || depth > limits::nesting) {
            const QString cause = Text::tr("the settings are past the limit of %1 values or %2 levels");
            throw Error(cause.arg(groupedText(mostValues)).arg(limits::nesting));
        }
    }

    void add(const QString& name, const YAML::Node& node, int depth)
    {
        spend(name.size(), depth);
        if (node.IsMap()) {
            for (const auto& pair : node)
                add((name.isEmpty() ? name : name + '.') + describe(pair.first, depth), pair.second,
                    depth + 1);
        } else {
            const bool isUnquoted = node.IsScalar() && node.Tag() != "!";
            m_settings[name] = isUnquoted ? settingValue(describe(node, depth)) : describe(node, depth);
        }
    }

    QString describe(const YAML::Node& node, int depth)
    {
        spend(node.IsScalar() ? std::ssize(node.Scalar()) : 0, depth);
        if (node.IsScalar())
            return QString::fromStdString(node.Scalar());
        if (node.IsNull())
            return "None";
        QStringList items;
        for (const auto& item : node) {
            items << (node.IsMap() ? describe(item.first, depth + 1) + ": " + describe(item.second, depth + 1)
                                   : describe(item, depth + 1));
        }
        return QString(node.IsMap() ? "{%1}" : "[%1]").arg(items.join(", "));
    }

    Properties m_settings;
    qsizetype m_spent = 0;
};

/// Hugging Face and Keras describe a model in a file of the same name as many trainings give their settings.
bool describesModel(const QByteArray& json)
{
    constexpr std::array keys{"\"architectures\"", "\"transformers_version\"", "\"_class_name\"",
                              "\"class_name\""};
    return std::ranges::any_of(keys, [&](const char* key) { return json.contains(key); });
}

} // namespace

const QStringList& sideFileNames()
{
    static const QStringList names{
        "hparams.yaml", "hparams.yml", "hparams.json", "training_args.bin",
        "params.json",  "args.txt",    "args.yaml",    "args.json",
        "opt.yaml",     "hyp.yaml",    "config.txt",   "config.yaml",
        "config.yml",   "config.json", "config.conf",  "dataparser_transforms.json",
        "cfg_args"};
    return names;
}

Properties readSideFile(const ByteRange& file)
{
    return withErrorPath(file.path(), [&] {
        if (file.path().endsWith(u".bin"))
            return readTrainingArguments(file);
        const bool isJson = file.path().endsWith(u".json");
        if (isJson && describesModel(probeOf(file).head))
            return Properties();
        const QByteArray bytes = wholeText(file, limits::mebibyte);
        // Its names, `transform` and `scale`, say little by themselves.
        if (file.path().endsWith(u"dataparser_transforms.json"))
            return flatProperties(Json::object({{"dataparser_transforms", parseJson(bytes)}}));
        if (file.path().endsWith(u".conf"))
            return readAssignments(QString::fromUtf8(bytes), true);
        if (isJson)
            return bytes.trimmed().isEmpty() || describesModel(bytes) ? Properties()
                                                                      : flatProperties(parseJson(bytes));
        const QString text = QString::fromUtf8(bytes);
        if (file.path().endsWith(u"cfg_args"))
            return readNamespace(text);
        return file.path().endsWith(u".txt") ? readAssignments(text) : YamlSettings().read(text);
    });
}

} // namespace tensorscope
