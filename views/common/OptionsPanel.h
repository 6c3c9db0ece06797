#pragma once

#include "model/spec/Session.h"
#include "views/common/Widgets.h"

#include <QCheckBox>
#include <QGridLayout>
#include <QSlider>
#include <QWidget>

namespace tensorscope {

/// Where a control finds its value, and where it puts a new one.
template <class T>
struct Binding {
    std::function<T()> get;
    std::function<void(T)> set;
};

/// `memberOf(a, &A::b, &B::c)` is `a.b.c`.
template <class Whole, class Member, class... Inner>
auto& memberOf(Whole& whole, Member member, Inner... inner)
{
    if constexpr (sizeof...(inner) == 0)
        return whole.*member;
    else
        return memberOf(whole.*member, inner...);
}

/// A value that `get(spec)` works out from a page's spec, and `set(spec, value)` puts into it. If `set`
/// throws, nothing changes.
template <class Spec, class Get, class Set>
auto bindWith(Session& session, const Get& get, const Set& set)
{
    using Value = std::invoke_result_t<Get, Spec>;
    return Binding<Value>{[&session, get] { return get(session.workspace().spec<Spec>()); },
                          [&session, set](const Value& value) {
                              session.editSpec<Spec>([&](Spec& spec) { set(spec, value); });
                          }};
}

/// A member of a page's spec, or with `inner`, a member of that member. An enumeration is bound as an int.
template <class Spec, class Outer, class... Inner>
auto bindSpec(Session& session, Outer Spec::*outer, Inner... inner)
{
    using Member = std::remove_reference_t<decltype(memberOf(std::declval<Spec&>(), outer, inner...))>;
    using Value = std::conditional_t<std::is_enum_v<Member>, int, Member>;
    return bindWith<Spec>(
        session, [=](const Spec& spec) { return Value(memberOf(spec, outer, inner...)); },
        [=](Spec& spec, const Value& value) { memberOf(spec, outer, inner...) = Member(value); });
}

/// For a check box that says the opposite of its member.
Binding<bool> negated(const Binding<bool>& binding);

/// Sets a field to what was typed, spelled as on the command line. Empty text is its default.
template <class Spec>
void setFieldText(Spec& spec, const QString& name, const QString& text)
{
    Spec defaults;
    // Not through applySettings(), whose errors name the flag: the box has a label of its own.
    const Fields fields = spec.fields();
    const auto target = std::ranges::find(fields, name, &Field::name);
    target->set(text.trimmed().isEmpty() ? defaults.fields()[target - fields.begin()].get()
                                         : QStringList{text.trimmed()});
}

/// A field of a page's spec, as such text.
template <class Spec>
Binding<QString> bindField(Session& session, const QString& name)
{
    const auto set = [name](Spec& spec, const QString& text) { setFieldText(spec, name, text); };
    return bindWith<Spec>(
        session, [name](const Spec& spec) { return settingsOf(spec)[name].join(' '); }, set);
}

/// The column of controls beside a page. Controls hold no state: they follow the session.
/// Each has its label as its accessible name, which is also how tests find it.
class OptionsPanel : public QWidget {
public:
    explicit OptionsPanel(Session& session);

    QLabel* addSection(const QString& title);
    QCheckBox* addCheck(const QString& label, const Binding<bool>& binding, const QString& tip = {});
    QComboBox* addChoice(const QString& label, const QStringList& items, const Binding<int>& binding,
                         const QString& tip = {});
    /// With the value beside it.
    QSlider* addSlider(const QString& label, Interval range, double step, const Binding<double>& binding,
                       const QString& tip = {});
    /// If the binding throws an Error for what was typed, its cause is shown under the box.
    QLineEdit* addText(const QString& label, const QString& placeholder, const Binding<QString>& binding,
                       const QString& tip = {});
    QPushButton* addButton(const QString& label, const std::function<void()>& action,
                           const QString& tip = {});
    /// A value that the page fills in.
    QLabel* addReading(const QString& label);
    /// A section of them: its heading, and then one for each label. See setReadings().
    QWidgetList addReadings(const QString& title, const QStringList& labels);
    /// Any other widget; with no label it takes the whole width.
    void addRow(const QString& label, QWidget* widget, const QString& tip = {});
    void setRowVisible(QWidget* control, bool visible);
    void setRowsVisible(const QWidgetList& controls, bool visible);
    /// Has every control ask its binding again, as it does whenever the session changes.
    void followSession();

private:
    void follow(const std::function<void()>& update);

    Session& m_session;
    /// Not a QFormLayout: in Qt 6.4, one with hidden rows and a wrapping label writes past its memory.
    QGridLayout* m_grid = new QGridLayout;
    int m_rows = 0;
    std::vector<std::function<void()>> m_updates;
};

/// For what addReadings() gave. Those past the last text are emptied.
void setReadings(const QWidgetList& section, const QStringList& texts);

} // namespace tensorscope
