#include "readers/formats/mlflow/Names.h"

#include "model/core/Numbers.h"

#include <QRegularExpression>

namespace tensorscope::mlflow {

QString runName(const QString& experiment, const QString& tagged, const QString& stored, const QString& id)
{
    const QString own = !tagged.isEmpty() ? tagged : !stored.isEmpty() ? stored : id;
    return experiment.isEmpty() ? own : experiment + '/' + own;
}

Property parameterValue(const QString& text)
{
    static const QRegularExpression number(R"(\A-?(0|[1-9]\d*)(\.\d+)?([eE][-+]?\d+)?\z)");
    if (text == u"True" || text == u"False")
        return text == u"True";
    if (!text.contains(number))
        return text;
    if (const auto integer = parseInteger(text))
        return *integer;
    const std::optional<double> value = parseNumber(text);
    return value ? Property(*value) : text;
}

} // namespace tensorscope::mlflow
