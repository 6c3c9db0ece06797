#include "views/pages/curves/DeriveDialog.h"

#include "model/curves/DerivedCurves.h"
#include "model/curves/RunTable.h"
#include "views/common/Banner.h"
#include "views/pages/curves/TagPicker.h"

#include <QDialog>

namespace tensorscope {
namespace {

/// Throws, and changes nothing, if some derived curve would then make no sense.
void changeDerivation(PageState& state, const QString& definition, const QString& oldName)
{
    state.edit([&](CurveSpec& spec) {
        spec.derive(definition, oldName);
        const DerivedCurves derived(spec.derived);
        for (const QString& other : std::as_const(spec.derived)) {
            if (!derived.find(oldName) && Derivation(other).tags.contains(oldName))
                throw Error(Text::tr("%1 is derived from %2").arg(Derivation(other).name, oldName));
        }
        if (definition.isEmpty())
            return;
        const QString name = Derivation(definition).name;
        DerivedCurves(derived.definitionsFor({name})).requireFits(*state.all);
        state.wanted = Card::of(SeriesKind::Scalar, name).id;
        if (!matchesFilter(name, spec.tagFilter))
            spec.tagFilter.clear();
        if (!spec.maximised.isEmpty())
            spec.maximised = state.wanted;
        if (const QStringList tags = tableTagsOf(spec, state.index->scalarTags());
            spec.tab == CurveSpec::Tab::Runs && !tags.contains(name))
            spec.tableTags = tags + QStringList(name);
    });
}

} // namespace

void askForDerivation(PageState& state, QWidget& page, const QString& tag, bool isEditing)
{
    auto* dialog = new QDialog(&page);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(Text::tr("Derived Curve"));
    const DerivedCurves derived(state.spec.derived);
    const QString newName = Text::tr("derived");
    auto* formula =
        new QLineEdit(isEditing ? derived.find(tag)->definition : QString("%1 = {%2}").arg(newName, tag));
    formula->setAccessibleName(Text::tr("Formula"));
    formula->setMinimumWidth(460);
    if (!isEditing)
        formula->setSelection(0, int(newName.size()));
    auto* complaint = new Banner;

    const auto apply = [=, &state] {
        const Result<void> changed = attempt([&] {
            changeDerivation(state, Derivation(formula->text().trimmed()).definition,
                             isEditing ? tag : QString());
        });
        changed ? dialog->accept() : complaint->showText(Banner::Tone::Error, changed.error().cause());
    };
    const auto insertTag = [formula, &state] {
        formula->deselect();
        pickTag(*formula, state.index->scalarTags(),
                [formula](const QString& picked) { formula->insert('{' + picked + '}'); });
    };
    QObject::connect(formula, &QLineEdit::returnPressed, dialog, apply);
    dialog->setLayout(
        vbox({formula,
              mutedLabel(Text::tr("For example   ppl = exp({loss})   or   gap = {val/loss} - {train/loss}")),
              complaint,
              hbox({pushButton(Text::tr("Insert a Tag…"), {}, insertTag), Gap{.stretch = 1},
                    pushButton(Text::tr("Cancel"), {}, [dialog] { dialog->reject(); }),
                    pushButton(isEditing ? Text::tr("Change") : Text::tr("Add"), {}, apply)},
                   {0, 6, 0, 0}, 8)},
             {14, 14, 14, 12}, 8));
    dialog->open();
}

Result<void> removeDerivation(PageState& state, const QString& tag)
{
    return attempt([&] { changeDerivation(state, {}, tag); });
}

} // namespace tensorscope
