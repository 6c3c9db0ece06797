#pragma once

#include "views/common/Banner.h"
#include "views/common/ViewContext.h"

#include <QSet>

namespace tensorscope {

class Documents;

/// Says above the page which source could not be read, or was damaged, and offers the way out.
class Notices : public Banner {
    Q_OBJECT

public:
    Notices(ViewContext& context, Documents& documents);

private:
    void refresh();
    void showFailure(const Source& source);

    ViewContext& m_context;
    Documents& m_documents;
    std::optional<Error> m_documentError;
    std::vector<Error> m_documentWarnings;
    QSet<QString> m_dismissed;
};

} // namespace tensorscope
