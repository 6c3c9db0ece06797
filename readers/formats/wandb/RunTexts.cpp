#include "readers/formats/wandb/RunTexts.h"

#include "model/core/Numbers.h"
#include "model/tensor/Sources.h"
#include "readers/Secrets.h"
#include "readers/containers/text/TextFile.h"
#include "readers/formats/wandb/RecordLog.h"
#include "readers/formats/wandb/Records.h"

namespace tensorscope::wandb {
namespace {

/// The tail has named whatever is damaged.
void forEachField(const Location& file, const std::function<void(const wire::FieldReader&)>& visit)
{
    const auto visitRecord = [&](std::int64_t, std::string_view record) {
        std::ignore = attempt([&] {
            for (wire::FieldReader field(record); field.next();)
                visit(field);
        });
    };
    std::int64_t position = 0;
    readRecords(*file.open(), position, std::numeric_limits<std::int64_t>::max(), {visitRecord});
}

/// Pictures, histograms and tables have series of their own, or none.
void removeMedia(Json& tree)
{
    for (auto item = tree.begin(); item != tree.end();) {
        if (item->is_object() && !item->contains("_type"))
            removeMedia(*item);
        item = item->contains("_type") || item.key().starts_with('_') ? tree.erase(item) : std::next(item);
    }
}

Tensor readSummary(const Location& file)
{
    Json tree = Json::object();
    forEachField(file, [&](const wire::FieldReader& field) {
        if (field.number == HistoryRow)
            setItems(tree, field.bytes, 1);
        else if (field.number == Summary)
            applyChanges(tree, field.bytes);
    });
    removeMedia(tree);
    Properties values = flatProperties(tree);
    removeSecrets(values);
    QByteArrayList cells;
    for (const auto& [name, value] : values) {
        // A long list would push the other values out of sight.
        constexpr qsizetype longest = 32;
        const QString text = propertyText(value);
        cells << name.toUtf8() << (text.size() > longest ? text.left(longest) + u'…' : text).toUtf8();
    }
    return stringTensor({std::ssize(values), 2}, std::move(cells));
}

Tensor readConsole(const Location& file)
{
    constexpr qsizetype kept = qsizetype(256) * 1024;
    QByteArray text;
    bool isCut = false;
    forEachField(file, [&](const wire::FieldReader& field) {
        if (field.number == Output || field.number == RawOutput)
            text += QByteArrayView(wire::fieldOf(field.bytes, 3).bytes);
        if (text.size() > 2 * kept) {
            text = text.right(kept);
            isCut = true;
        }
    });
    // A bar's last drawing stands for its line.
    QByteArray shown = isCut ? Text::tr("Only the end is shown.").toUtf8() + "\n\n" : QByteArray();
    for (QByteArray line : toUtf8(text, QStringConverter::Utf8).split('\n')) {
        while (line.endsWith('\r'))
            line.chop(1);
        shown += line.mid(line.lastIndexOf('\r') + 1) + '\n';
    }
    return stringTensor({}, {withSecretsHidden(shown)});
}

class RunText : public LoggedValueSource {
public:
    RunText(Location file, Tensor (*read)(const Location&))
        : m_file(std::move(file))
        , m_read(read)
    {
    }

    std::vector<Tensor> load(const LoggedPoint&, SeriesKind) const override
    {
        return {withErrorPath(m_file.path(), [this] { return m_read(m_file); })};
    }

private:
    Location m_file;
    Tensor (*m_read)(const Location&);
};

std::shared_ptr<const LoggedSeries> seriesOfText(RunText text, std::int64_t version)
{
    const LoggedPoint point{0, std::nan(""), std::make_shared<RunText>(std::move(text)), version};
    return std::make_shared<LoggedSeries>(LoggedSeries{SeriesKind::Text, StepUnit::Iterations, {point}});
}

} // namespace

std::shared_ptr<const LoggedSeries> summaryText(const Location& file, std::int64_t version)
{
    return seriesOfText({file, readSummary}, version);
}

std::shared_ptr<const LoggedSeries> consoleText(const Location& file, std::int64_t version)
{
    return seriesOfText({file, readConsole}, version);
}

} // namespace tensorscope::wandb
