#include "io/dicom/tc-dataset.h"

extern "C" {
#include "base/tc-error.h"
}

#include <dcmtk/config/osconfig.h>

#include <dcmtk/dcmdata/dcostrmb.h>
#include <dcmtk/dcmdata/dcpxitem.h>
#include <dcmtk/dcmdata/dcrledrg.h>
#include <dcmtk/dcmdata/dcspchrs.h>
#include <dcmtk/dcmdata/dctk.h>
#include <dcmtk/dcmjpeg/djdecode.h>
#include <dcmtk/dcmjpls/djdecode.h>
#include <dcmtk/ofstd/ofuuid.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <mutex>
#include <string>

struct TcDataset {
  DcmFileFormat file;
};

namespace {

/* Longer values stay on disk until they are asked for. */
constexpr Uint32 LONGEST_EAGER_VALUE = 4096;

DcmItem *unwrap(TcItem *item) {
  return reinterpret_cast<DcmItem *>(item);
}

TcItem *wrap(DcmItem *item) {
  return reinterpret_cast<TcItem *>(item);
}

void start_toolkit() {
  OFLog::configure(OFLogger::OFF_LOG_LEVEL);
  dcmEnableUnknownVRConversion.set(OFTrue); /* some archives store every attribute as UN */
  DcmRLEDecoderRegistration::registerCodecs();
  DJDecoderRegistration::registerCodecs();
  DJLSDecoderRegistration::registerCodecs();
}

/* DCMTK searches its whole dictionary for a keyword, so the answers are kept. */
DcmTag find_tag(const char *keyword) {
  static std::mutex lock;
  static std::map<std::string, DcmTag, std::less<>> known;
  const std::lock_guard<std::mutex> guard(lock);

  auto entry = known.find(keyword);
  if (entry == known.end()) {
    DcmTag tag;
    if (DcmTag::findTagFromName(keyword, tag).bad())
      g_critical("DCMTK's dictionary lacks %s", keyword);
    entry = known.emplace(keyword, tag).first;
  }
  return entry->second;
}

bool succeeded(const OFCondition &status, GError **error) {
  return status.good() || tc_fail(error, TC_ERROR_INVALID, "%s", status.text());
}

TcDataset *read_until(const char *path, const DcmTagKey &stop, GError **error) {
  g_autoptr(TcDataset) dataset = tc_dataset_new();
  const OFCondition status = dataset->file.loadFileUntilTag(
      path, EXS_Unknown, EGL_noChange, LONGEST_EAGER_VALUE, ERM_autoDetect, stop);
  return succeeded(status, error) ? g_steal_pointer(&dataset) : nullptr;
}

char *to_utf8(DcmItem *item, const OFString &raw) {
  if (std::all_of(raw.begin(), raw.end(), [](char c) { return g_ascii_isprint(c); }))
    return g_strdup(raw.c_str());

  OFString declared, converted;
  item->getRootItem()->findAndGetOFStringArray(DCM_SpecificCharacterSet, declared);
  DcmSpecificCharacterSet converter;
  if (converter.selectCharacterSet(declared).good() &&
      converter.convertString(raw, converted, "\\^=").good())
    return g_utf8_make_valid(converted.c_str(), -1);

  /* With glibc DCMTK lacks Japanese, and files that declare nothing hold UTF-8 or Latin-1. */
  for (const char *encoding : {"ISO-2022-JP-3", "UTF-8", "ISO-8859-1"})
    if (char *text = g_convert(raw.c_str(), -1, "UTF-8", encoding, nullptr, nullptr, nullptr))
      return text;
  return g_utf8_make_valid(raw.c_str(), -1);
}

} // namespace

TcDataset *tc_dataset_new(void) {
  static std::once_flag started;
  std::call_once(started, start_toolkit);
  return new TcDataset;
}

TcDataset *tc_dataset_read_header(const char *path, GError **error) {
  return read_until(path, DCM_PixelData, error);
}

TcDataset *tc_dataset_read(const char *path, GError **error) {
  return read_until(path, DCM_UndefinedTagKey, error);
}

void tc_dataset_free(TcDataset *dataset) {
  delete dataset;
}

TcItem *tc_dataset_top(TcDataset *dataset) {
  return wrap(dataset->file.getDataset());
}

GBytes *tc_dataset_encode(TcDataset *dataset, GError **error) {
  g_autoptr(GByteArray) bytes = g_byte_array_new();
  guint8 buffer[1 << 16];
  DcmOutputBufferStream stream(buffer, sizeof buffer);
  OFCondition status;

  dataset->file.transferInit();
  do {
    status = dataset->file.write(stream, EXS_LittleEndianExplicit, EET_ExplicitLength, nullptr);
    void *written;
    offile_off_t size;
    stream.flushBuffer(written, size);
    g_byte_array_append(bytes, static_cast<guint8 *>(written), size);
  } while (status == EC_StreamNotifyClient);
  dataset->file.transferEnd();
  return succeeded(status, error) ? g_byte_array_free_to_bytes(g_steal_pointer(&bytes)) : nullptr;
}

const void *tc_dataset_pixels(TcDataset *dataset, gsize *size, GError **error) {
  DcmDataset *top = dataset->file.getDataset();
  DcmElement *element = nullptr;
  if (!succeeded(top->chooseRepresentation(EXS_LittleEndianExplicit, nullptr), error) ||
      !succeeded(top->findAndGetElement(DCM_PixelData, element), error))
    return nullptr;

  Uint16 bits = 0, *words = nullptr;
  Uint8 *bytes = nullptr;
  top->findAndGetUint16(DCM_BitsAllocated, bits);
  OFCondition status = bits == 8 ? element->getUint8Array(bytes) : element->getUint16Array(words);
  if (status.good() && bytes == nullptr && words == nullptr)
    status = EC_CorruptedData;
  if (!succeeded(status, error))
    return nullptr;
  *size = element->getLength();
  return bits == 8 ? static_cast<void *>(bytes) : words;
}

gboolean tc_dataset_is_jpeg2000(TcDataset *dataset) {
  const E_TransferSyntax syntax = dataset->file.getDataset()->getOriginalXfer();
  return syntax == EXS_JPEG2000LosslessOnly || syntax == EXS_JPEG2000;
}

GPtrArray *tc_dataset_fragments(TcDataset *dataset) {
  GPtrArray *fragments = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
  DcmDataset *top = dataset->file.getDataset();
  DcmElement *element = nullptr;
  DcmPixelSequence *sequence = nullptr;
  top->findAndGetElement(DCM_PixelData, element);
  auto *pixels = dynamic_cast<DcmPixelData *>(element);
  if (pixels == nullptr ||
      pixels->getEncapsulatedRepresentation(top->getOriginalXfer(), nullptr, sequence).bad())
    return fragments;

  /* The first item is the table of offsets. */
  for (unsigned long i = 1; i < sequence->card(); i++) {
    DcmPixelItem *fragment = nullptr;
    Uint8 *data = nullptr;
    if (sequence->getItem(fragment, i).good() && fragment->getUint8Array(data).good() && data)
      g_ptr_array_add(fragments, g_bytes_new_static(data, fragment->getLength()));
  }
  return fragments;
}

char *tc_item_text(TcItem *item, const char *keyword) {
  OFString raw;
  if (item == nullptr || unwrap(item)->findAndGetOFStringArray(find_tag(keyword), raw).bad())
    return nullptr;
  g_autofree char *text = to_utf8(unwrap(item), raw);
  for (char *c = text; *c != '\0'; c++)
    if (g_ascii_iscntrl(*c))
      *c = ' ';
  g_strstrip(text);
  return *text != '\0' ? g_steal_pointer(&text) : nullptr;
}

double tc_item_number(TcItem *item, const char *keyword, int index) {
  OFString text;
  if (item == nullptr || unwrap(item)->findAndGetOFString(find_tag(keyword), text, index).bad())
    return NAN;
  /* Some converters write their locale's decimal comma. */
  g_autofree char *digits = g_strdelimit(g_strdup(text.c_str()), ",", '.');
  char *end;
  const double value = g_ascii_strtod(digits, &end);
  return end != digits && *end == '\0' && std::isfinite(value) ? value : NAN;
}

TcItem *tc_item_child(TcItem *item, const char *keyword, TcItem *previous) {
  DcmSequenceOfItems *sequence = nullptr;
  if (item == nullptr || unwrap(item)->findAndGetSequence(find_tag(keyword), sequence).bad())
    return nullptr;
  return wrap(static_cast<DcmItem *>(sequence->nextInContainer(unwrap(previous))));
}

void tc_item_set(TcItem *item, const char *keyword, const char *value) {
  const DcmTag tag = find_tag(keyword);
  const OFCondition status = value != nullptr ? unwrap(item)->putAndInsertString(tag, value)
                                              : unwrap(item)->insertEmptyElement(tag);
  g_return_if_fail(status.good());
}

void tc_item_set_pixels(TcItem *item, const void *pixels, gsize size, int bits_allocated) {
  const OFCondition status = bits_allocated > 8
                                 ? unwrap(item)->putAndInsertUint16Array(
                                       DCM_PixelData, static_cast<const Uint16 *>(pixels), size / 2)
                                 : unwrap(item)->putAndInsertUint8Array(
                                       DCM_PixelData, static_cast<const Uint8 *>(pixels), size);
  g_return_if_fail(status.good());
}

TcItem *tc_item_append(TcItem *item, const char *keyword) {
  constexpr long NEW_LAST_ITEM = -2;
  DcmItem *child = nullptr;
  unwrap(item)->findOrCreateSequenceItem(find_tag(keyword), child, NEW_LAST_ITEM);
  return wrap(child);
}

char *tc_uid_new(void) {
  /* DCMTK's own UUIDs are made from the clock; GLib's are random. */
  g_autofree char *random = g_uuid_string_random();
  OFUUID::BinaryRepresentation uuid = {};
  int digit = 0;
  for (const char *c = random; *c != '\0'; c++)
    if (*c != '-') {
      uuid.value[digit / 2] = uuid.value[digit / 2] << 4 | g_ascii_xdigit_value(*c);
      digit++;
    }
  OFString uid;
  return g_strdup(OFUUID(uuid).toString(uid, OFUUID::ER_RepresentationOID).c_str());
}
