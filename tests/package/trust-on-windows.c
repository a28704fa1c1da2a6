/* trust-on-windows DER_FILE adds an authority to the machine's ROOT store. */
#include <stdio.h>
#include <windows.h>

int main(int argc, char** argv) {
  static BYTE der[4096];
  FILE* file = argc == 2 ? fopen(argv[1], "rb") : NULL;
  if (file == NULL) return 2;
  const DWORD bytes = (DWORD)fread(der, 1, sizeof der, file);
  HCERTSTORE store = CertOpenStore(CERT_STORE_PROV_SYSTEM_W, 0, 0, CERT_SYSTEM_STORE_LOCAL_MACHINE, L"Root");
  const BOOL is_added =
      CertAddEncodedCertificateToStore(store, X509_ASN_ENCODING, der, bytes, CERT_STORE_ADD_ALWAYS, NULL);
  return is_added && CertCloseStore(store, 0) ? 0 : 1;
}
