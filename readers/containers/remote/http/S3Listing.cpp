#include "readers/containers/remote/http/S3Listing.h"

#include "readers/containers/remote/http/RangedFiles.h"

#include <QXmlStreamReader>

namespace tensorscope::remote {
namespace {

QHash<QString, QString> childTexts(QXmlStreamReader& xml)
{
    QHash<QString, QString> texts;
    while (xml.readNextStartElement()) {
        const QString name = xml.name().toString();
        texts[name] = xml.readElementText(QXmlStreamReader::SkipChildElements);
    }
    return texts;
}

void addKey(const QString& key, const QString& prefix, const Listing::Item& item, Listing& listing)
{
    const bool isFolder = item.kind == FolderEntry::Kind::Folder;
    const QString name = key.mid(prefix.size()).chopped(isFolder && key.size() > prefix.size() ? 1 : 0);
    // The prefix by itself marks a folder.
    if (key == prefix)
        return;
    if (!key.startsWith(prefix) || name.isEmpty() || name == u"." || name == u".." || name.contains('/')) {
        listing.problem = Error(Text::tr("the key \"%1\" is no path, and is left out").arg(key));
        return;
    }
    const auto twin = listing.items.constFind(name);
    if (twin != listing.items.cend() && twin->kind != item.kind) {
        // Hadoop marks a folder with an empty key of its name.
        if ((isFolder ? twin->stamp : item.stamp).value_or(FileStamp()).size > 0)
            listing.problem =
                Error(Text::tr("\"%1\" is both a file and a folder; the folder is read").arg(name));
        if (!isFolder)
            return;
    }
    listing.items.insert(name, item);
}

} // namespace

S3Page addS3Page(const QByteArray& xml, const QString& prefix, Listing& listing)
{
    QXmlStreamReader reader(xml);
    const bool isListing = reader.readNextStartElement() && reader.name() == u"ListBucketResult";
    S3Page page;
    bool isTruncated = false;
    while (isListing && reader.readNextStartElement()) {
        if (reader.name() == u"Contents") {
            const auto texts = childTexts(reader);
            const FileStamp stamp = httpStamp(std::max(0LL, texts["Size"].toLongLong()),
                                              QDateTime::fromString(texts["LastModified"], Qt::ISODateWithMs),
                                              texts["ETag"].toUtf8());
            // Some stores list a subfolder's marker among the files.
            const bool isMarker = texts["Key"].endsWith('/');
            addKey(texts["Key"], prefix,
                   isMarker ? Listing::Item{FolderEntry::Kind::Folder} : Listing::Item{.stamp = stamp},
                   listing);
            page.hasKeys = true;
        } else if (reader.name() == u"CommonPrefixes") {
            addKey(childTexts(reader)["Prefix"], prefix, {FolderEntry::Kind::Folder}, listing);
            page.hasKeys = true;
        } else if (reader.name() == u"IsTruncated") {
            isTruncated = reader.readElementText() == u"true";
        } else if (reader.name() == u"NextContinuationToken") {
            page.nextToken = reader.readElementText();
        } else {
            reader.skipCurrentElement();
        }
    }
    if (!isListing || reader.hasError() || (isTruncated && page.nextToken.isEmpty()))
        throw Error(Text::tr("the server's answer is no listing of S3"), {}, Error::Kind::Io);
    if (!isTruncated)
        page.nextToken.clear();
    return page;
}

} // namespace tensorscope::remote
